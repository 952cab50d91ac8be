import { type Command, invalid, quoted } from './command.ts';
import { readControl } from './controls.ts';
import { type Name, WORD } from './names.ts';
import { nearMiss } from './near-miss.ts';
import { readOptions } from './options.ts';

/** An agent that was called. Its name ends `skip` characters into the text after the command's own. */
export interface Call {
  kind: 'call';
  agent: string;
  skip: number;
}

export const OWN_COMMANDS = ['muster', 'agent', 'agents', 'team', 'twin'];

/** Other bots' commands, which are no slip even beside an agent called `reviewer` or `tests`. */
const OTHER_COMMANDS =
  /^(?:approve|assign|backport|benchmark|build|cancel|cherry-?pick|close|deploy|describe|docs?|fix|format|gemini|help|hold|improve|label|lgtm|lint|merge|plan|preview|rebase|release|reopen|rerun|retest|retry|review|skip|test|translate|triage|update|verify)$/;

const NEXT_NAME = new RegExp(String.raw`^[:,]?[^\S\r\n]+[@\/]?(${WORD})(?![\/@])`, 'v');
const TWIN = /^\s*@?([^\s:][^:(\r\n]{0,99}(?:\([^)\r\n]{0,2000}\) ?)?):([^]*)$/;

/** Reads a line that starts with `/name` or with the App's own `@name`. `text` runs to the next command. */
export function readSlashCommand({ sigil, name }: Name, text: string, agents: Set<string>): Command | Call {
  if (sigil === '@') return namedAgent(text, agents) ?? forMuster(text);
  if (name === 'muster') return forMuster(text);
  if (name === 'agents') return { kind: 'agents' };
  if (name === 'agent') return namedAgent(text, agents) ?? unknownAgent(text, agents);
  if (name === 'team') return team(text);
  if (name === 'twin') return twin(text);
  return { kind: 'call', agent: name, skip: 0 };
}

export function misspeltCommand(name: string, agents: Set<string>): Command | undefined {
  const meant = OTHER_COMMANDS.test(name) ? undefined : nearMiss(name, [...OWN_COMMANDS, ...agents]);
  return meant
    ? invalid(`${quoted(`/${name}`)} is not a command. Did you mean ${quoted(`/${meant}`)}?`)
    : undefined;
}

function forMuster(text: string): Command | Call {
  return readControl(text.replace(/^[:,]/, '')) ?? { kind: 'call', agent: 'orchestrator', skip: 0 };
}

function namedAgent(text: string, agents: Set<string>): Call | undefined {
  const [written = '', name = ''] = NEXT_NAME.exec(text) ?? [];
  const agent = name.toLowerCase();
  return agents.has(agent) ? { kind: 'call', agent, skip: written.length } : undefined;
}

function unknownAgent(text: string, agents: Set<string>): Command {
  const name = NEXT_NAME.exec(text)?.[1]?.toLowerCase();
  if (name === undefined) return { kind: 'agents' };
  const meant = nearMiss(name, agents);
  const advice = meant ? `Did you mean ${quoted(meant)}?` : '`/agents` lists them.';
  return invalid(`There is no agent called ${quoted(name)}. ${advice}`);
}

function team(text: string): Command {
  const read = readOptions(text);
  if ('kind' in read) return read;
  const objective = read.rest.trim();
  if (objective === '') return invalid('Say what the team should do: `/team <objective>`.');
  return { kind: 'team', objective, options: read.options };
}

function twin(text: string): Command {
  const [, name = '', message = ''] = TWIN.exec(text) ?? [];
  if (message.trim() === '')
    return invalid('Name the twin and give it a message: `/twin <name>: <message>`.');
  return { kind: 'twin', name: name.trim(), message: message.trim() };
}
