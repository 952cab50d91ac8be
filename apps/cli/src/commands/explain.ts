import { text } from 'node:stream/consumers';
import { MusterError } from '@muster/events';
import { parseComment } from '@muster/github';
import { openInput, plainLine, print } from '../terminal.ts';
import { projectConfiguration } from './agents.ts';

/** GitHub takes no longer comment. */
const LONGEST_COMMENT = 262_144;

export async function explain(file: string, { json }: { json?: boolean }): Promise<void> {
  const [body, { registry }] = await Promise.all([text(openInput(file)), projectConfiguration()]);
  if (body.length > LONGEST_COMMENT)
    throw new MusterError('That is longer than any comment that GitHub accepts.');

  const commands = parseComment(body, { agents: registry.names(), app: 'muster' }).map((command) => {
    const found = command.kind === 'run' ? registry.find(command.agent) : undefined;
    return found && 'agent' in found ? { ...command, agent: found.agent.name } : command;
  });
  if (json) return print(JSON.stringify({ commands }));
  if (commands.length === 0) return print('This comment would do nothing.');
  for (const { kind, ...details } of commands) {
    const shown = Object.entries(details).map(
      ([name, value]) =>
        `  ${name}: ${plainLine(typeof value === 'string' ? value : JSON.stringify(value), 200)}`,
    );
    print([kind, ...shown.filter((line) => !line.endsWith(': {}'))].join('\n'));
  }
}
