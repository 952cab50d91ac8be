import { MusterError } from '@muster/events';
import { rerunByCommand } from '../ci/rerun.ts';
import {
  acceptTeam,
  cancelTeam,
  editTeam,
  proposeTeam,
  retrySpecialist,
  reviseTeam,
} from '../team/commands.ts';
import { agentsReply, HELP, statusReply } from '../views/replies.ts';
import { answerByCommand } from './answer.ts';
import { decideByCommand } from './decide.ts';
import type { Command } from './grammar/index.ts';
import { forget, remember, showNotes } from './memory.ts';
import { type Request, runsNamed } from './request.ts';
import { continueRun, runAgent } from './run.ts';
import { talkToTwin } from './twin.ts';

export type CommandOf<Kind extends Command['kind']> = Command & { kind: Kind };

type Handlers = { [Kind in Command['kind']]?: (request: Request, command: CommandOf<Kind>) => Promise<void> };

/** A handler throws a `MusterError` to tell the person why it did nothing. */
const HANDLERS: Handlers = {
  run: runAgent,
  continue: continueRun,
  apply: decideByCommand,
  keep: decideByCommand,
  discard: decideByCommand,
  rerun: rerunByCommand,
  approve: answerByCommand,
  deny: answerByCommand,
  team: proposeTeam,
  accept: acceptTeam,
  cancel: cancelTeam,
  remove: (request, { role }) => editTeam(request, { kind: 'remove', role }),
  edit: editTeam,
  limit: editTeam,
  revise: reviseTeam,
  retry: retrySpecialist,
  twin: talkToTwin,
  remember,
  forget,
  notes: showNotes,
  agents: (request) => request.say(agentsReply(request.configuration)),
  help: (request) => request.say(HELP),
  invalid: (request, { message }) => request.say(`@${request.sender} ${message}`),
  async status(request, { target }) {
    const { bot, thread } = request;
    const runs = await runsNamed(bot, thread, target);
    await request.say(statusReply(await Promise.all(runs.map(({ id }) => bot.lifecycle.tree(id)))));
  },
};

export function handle<Kind extends Command['kind']>(
  request: Request,
  command: CommandOf<Kind>,
): Promise<void> {
  const kind: Kind = command.kind;
  const handler = HANDLERS[kind];
  if (!handler)
    throw new MusterError(
      `This version of Muster has no \`${kind}\` command. \`/muster help\` lists those it has.`,
    );
  return handler(request, command);
}
