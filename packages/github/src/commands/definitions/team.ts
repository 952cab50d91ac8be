import { requireSoundSettings } from '@muster/engine';
import {
  latestRevision,
  type Micros,
  MusterError,
  openRevision,
  type RosterEdit,
  type RunState,
} from '@muster/events';
import { runId } from '@muster/lifecycle';
import { threadKey } from '../../origin.ts';
import { publishAgain } from '../../publish/publication.ts';
import { liveCard, verdictOn } from '../../team/heed-card.ts';
import { withTypedYes } from '../../team/judge-card.ts';
import type { Definition } from '../definition.ts';
import { type CommandOptions, invalid } from '../grammar/command.ts';
import {
  oneRole,
  optionalTarget,
  prose,
  roleAndDollars,
  roleAndProse,
  type Targeted,
} from '../grammar/operands.ts';
import { readOptions } from '../grammar/options.ts';
import { pin } from '../pin.ts';
import { type Request, runsIn } from '../request.ts';
import { requireRoomIn } from '../thread-limit.ts';

export const proposeTeam: Definition<'team', { objective: string; options: CommandOptions }> = {
  word: 'team',
  standsAlone: true,
  operands: {
    form: '<objective>',
    isProse: true,
    read(text) {
      const read = readOptions(text);
      if ('kind' in read) return read;
      const objective = read.rest.trim();
      if (objective === '') return invalid('Say what the team should do: `/team <objective>`.');
      return { objective, options: read.options };
    },
  },
  help: 'have a team proposed, to edit and accept',
  async handle(request, { objective, options }) {
    const { bot, key, sender, thread, configuration } = request;
    requireSoundSettings(configuration);
    await requireRoomIn(bot, thread, runId(key));
    await bot.lifecycle.startTeam({
      id: runId(key),
      task: objective,
      requestedBy: sender,
      thread: threadKey(thread),
      policy: configuration.settings.policy,
      options,
      ...(await pin(request)),
    });
  },
};

export const accept: Definition<'accept', Targeted> = {
  word: 'accept',
  operands: optionalTarget,
  help: 'run the proposed team',
  async handle(request, { target }) {
    const { bot, sender, message } = request;
    const teams = await teamsIn(request, target);
    const proposals = teams.filter(isProposal);
    // The same command again, or a second approver: the team is already under way.
    if (proposals.length === 0 && teams[0]?.team?.acceptance && !teams[0].result) return;
    const state = requireOpen(onlyOne(proposals, 'accept'));

    const live = await liveCard(bot, state);
    const control =
      live && (await verdictOn(bot, state, withTypedYes(live, sender, Date.parse(message.writtenAt))));
    if (control) await bot.lifecycle.controlTeam(state.id, control);
    if ((await bot.lifecycle.find(state.id))?.team?.acceptance) return;

    await publishAgain(bot, state.id);
    throw new MusterError(
      'Nothing has started, because the card changed too late for you to have seen it. Read it, and accept again.',
    );
  },
};

export const cancel: Definition<'cancel', Targeted> = {
  word: 'cancel',
  operands: optionalTarget,
  help: 'drop the team',
  async handle(request, { target }) {
    const teams = await teamsIn(request, target);
    const unfinished = teams.filter(({ result }) => !result);
    if (unfinished.length === 0 && teams[0]?.stoppedBy) return;
    const proposals = unfinished.filter(isProposal);
    const { id } = onlyOne(proposals.length > 0 ? proposals : unfinished, 'cancel');
    await request.bot.lifecycle.stop(id, request.sender);
  },
};

export const remove: Definition<'remove', { role: string }> = {
  word: 'remove',
  operands: oneRole,
  help: 'take a specialist out of the proposal',
  handle: (request, command) => change(request, [command]),
};

export const edit: Definition<'edit', { role: string; text: string }> = {
  word: 'edit',
  operands: roleAndProse,
  help: 'reword a specialist’s responsibility',
  handle: (request, command) => change(request, [command]),
};

export const limit: Definition<'limit', { role: string; amount: Micros }> = {
  word: 'limit',
  operands: roleAndDollars,
  help: 'lower a specialist’s ceiling',
  handle: (request, command) => change(request, [command]),
};

export const revise: Definition<'revise', { text: string }> = {
  word: 'revise',
  operands: prose('<note>'),
  help: 'have the team planned again',
  handle: (request, { text }) => change(request, [], text),
};

export const retry: Definition<'retry', { role: string }> = {
  word: 'retry',
  operands: oneRole,
  help: 'run a failed specialist again',
  async handle(request, { role }) {
    const accepted = (await teamsIn(request)).filter(({ team }) => team?.acceptance);
    const state = accepted.find((team) => hasRole(team, role)) ?? accepted[0];
    if (!state) throw new MusterError('No team has run here, so there is no specialist to retry.');
    await request.bot.lifecycle.retrySpecialist(state.id, {
      role,
      by: request.sender,
      requestId: request.key,
    });
  },
};

/** Acts on the newest proposal that has the role. */
async function change(request: Request, edits: RosterEdit[], note?: string): Promise<void> {
  const { bot, sender, key } = request;
  const proposals = (await teamsIn(request)).filter(isProposal);
  const state = requireOpen(
    proposals.find((team) => edits.every(({ role }) => hasRole(team, role))) ?? proposals[0],
  );

  // Edits on the card came first. A yes that came first is void, since the team is about to change.
  const live = await liveCard(bot, state);
  const earlier = live && (await verdictOn(bot, state, live));
  if (earlier && earlier.kind !== 'accept') await bot.lifecycle.controlTeam(state.id, earlier);

  const didAct = await bot.lifecycle.controlTeam(state.id, {
    kind: 'change',
    edits,
    note,
    by: sender,
    requestId: key,
  });
  if (!didAct) requireOpen((await bot.lifecycle.tree(state.id)).state);
}

async function teamsIn({ bot, thread }: Request, target?: string): Promise<RunState[]> {
  const runs = await runsIn(bot, thread, 'team');
  return runs.filter(({ id, spec }) => spec.role === 'team' && [undefined, 'team', id].includes(target));
}

function isProposal({ team, result, stoppedBy }: RunState): boolean {
  return !team?.acceptance && !result && !stoppedBy;
}

function hasRole(state: RunState, role: string): boolean {
  return latestRevision(state)?.roster.specialists.some(({ name }) => name === role) ?? false;
}

function onlyOne(teams: RunState[], verb: string): RunState {
  if (teams.length > 1) {
    const choices = teams.map(({ id }) => `\`/muster ${verb} ${id}\``);
    throw new MusterError(`There is more than one team here. Say which: ${choices.join(', ')}.`);
  }
  if (!teams[0])
    throw new MusterError(`There is no team here to ${verb}. \`/team <objective>\` proposes one.`);
  return teams[0];
}

function requireOpen(state: RunState | undefined): RunState {
  if (state && openRevision(state)) return state;
  throw new MusterError(
    state && isProposal(state)
      ? 'The team is being planned. Wait for its card.'
      : 'No proposal is open here. A team cannot be changed once it is accepted or cancelled.',
  );
}
