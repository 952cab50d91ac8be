import { table } from '../views/markup.ts';
import { type Definition, usageOf } from './definition.ts';
import { agents } from './definitions/agents.ts';
import { approve, deny } from './definitions/approve.ts';
import { continueRun } from './definitions/continue.ts';
import { apply, discard, keep } from './definitions/decide.ts';
import { forget, remember, showNotes } from './definitions/memory.ts';
import { rerun } from './definitions/rerun.ts';
import { status } from './definitions/status.ts';
import { stop } from './definitions/stop.ts';
import { accept, cancel, edit, limit, proposeTeam, remove, retry, revise } from './definitions/team.ts';
import { twin } from './definitions/twin.ts';
import type { Invalid, Run } from './grammar/command.ts';
import { nothing } from './grammar/operands.ts';

const CALLING_AN_AGENT = [
  [
    '`@debugger <task>` or `/debugger <task>`',
    'start an agent, steer it while it works, or follow up afterwards. `@` also notifies any account of that name',
  ],
  [
    '`--budget 0.50` `--time 5m` `--model fast` `--thinking high` `--fresh`',
    'set options, straight after the name',
  ],
];
const ANYTHING_ELSE = [
  '`/muster <anything else>`',
  'give it to the orchestrator; `--thinking ultra` makes it fan out',
];

const help: Definition<'help'> = {
  word: 'help',
  operands: nothing,
  help: 'see this table',
  handle(request) {
    const rows = COMMANDS.map((command) => [`\`${usageOf(command)}\``, command.help]);
    return request.say(table(['Type', 'To'], [...CALLING_AN_AGENT, ...rows, ANYTHING_ELSE]));
  },
};

/** In the order that help lists them. A new command is a file in `definitions/` and a line here. */
const TABLE = [
  agents,
  status,
  stop,
  continueRun,
  apply,
  keep,
  discard,
  rerun,
  approve,
  deny,
  proposeTeam,
  accept,
  cancel,
  remove,
  edit,
  limit,
  revise,
  retry,
  twin,
  remember,
  forget,
  showNotes,
  help,
] as const;

export const COMMANDS: readonly Definition[] = TABLE;

/** Something that a comment asks for. */
export type Command = Run | Invalid | Parameters<(typeof TABLE)[number]['handle']>[1];

export function definitionOf(word: string): Definition | undefined {
  return COMMANDS.find((command) => command.word === word);
}
