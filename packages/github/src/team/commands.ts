import { requireSoundSettings } from '@muster/engine';
import { latestRevision, MusterError, openRevision, type RosterEdit, type RunState } from '@muster/events';
import { runId } from '@muster/lifecycle';
import type { Bot } from '../bot.ts';
import type { CommandOf } from '../commands/handlers.ts';
import { pin } from '../commands/pin.ts';
import { type Request, runsIn } from '../commands/request.ts';
import { requireRoomIn } from '../commands/thread-limit.ts';
import { job } from '../jobs.ts';
import { type Thread, threadKey } from '../origin.ts';
import { reply } from '../publish/reply.ts';
import { problemReply } from '../views/replies.ts';
import { liveCard, verdictOn } from './heed-card.ts';
import { withTypedYes } from './judge-card.ts';

export async function proposeTeam(
  request: Request,
  { objective, options }: CommandOf<'team'>,
): Promise<void> {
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
}

export async function acceptTeam(request: Request, { target }: CommandOf<'accept'>): Promise<void> {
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

  await bot.engine.store.queue.send([job('publish', state.id)]);
  throw new MusterError(
    'Nothing has started, because the card changed too late for you to have seen it. Read it, and accept again.',
  );
}

export async function cancelTeam(request: Request, { target }: CommandOf<'cancel'>): Promise<void> {
  const teams = await teamsIn(request, target);
  const unfinished = teams.filter(({ result }) => !result);
  if (unfinished.length === 0 && teams[0]?.stoppedBy) return;
  const proposals = unfinished.filter(isProposal);
  const { id } = onlyOne(proposals.length > 0 ? proposals : unfinished, 'cancel');
  await request.bot.lifecycle.stop(id, request.sender);
}

export function editTeam(request: Request, edit: RosterEdit): Promise<void> {
  return change(request, [edit]);
}

export function reviseTeam(request: Request, { text }: { text: string }): Promise<void> {
  return change(request, [], text);
}

export async function retrySpecialist(request: Request, { role }: { role: string }): Promise<void> {
  const accepted = (await teamsIn(request)).filter(({ team }) => team?.acceptance);
  const state = accepted.find((team) => hasRole(team, role)) ?? accepted[0];
  if (!state) throw new MusterError('No team has run here, so there is no specialist to retry.');
  await request.bot.lifecycle.retrySpecialist(state.id, { role, by: request.sender, requestId: request.key });
}

export async function retryByBox(
  bot: Bot,
  { thread, state, action, sender }: { thread: Thread; state: RunState; action: string; sender: string },
): Promise<void> {
  const role = /^retry-(.+)/.exec(action)?.[1];
  const requestId = `${state.id}/${action}`;
  try {
    if (role) await bot.lifecycle.retrySpecialist(state.id, { role, by: sender, requestId });
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    await reply(bot, thread, requestId, problemReply(sender, error.message));
  }
}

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
