import {
  type Change,
  type EventOf,
  holdsForkCode,
  messageOf,
  MusterError,
  type RunState,
} from '@muster/events';
import type { JobAttempt } from '@muster/store';
import type { Bot } from '../bot.ts';
import { startFollowing } from '../ci/follow.ts';
import { isFinal } from '../client.ts';
import { confirmJob } from '../current-job.ts';
import { currentOrigin } from '../current-origin.ts';
import { findTip } from '../git.ts';
import { type Origin, originOf } from '../origin.ts';
import { deleteSpecialistBranches } from '../team/publish-team.ts';
import { targetsPullRequest } from '../views/scene.ts';
import { applyToPullRequest, openPullRequest } from './apply.ts';
import { updatePublication } from './publication.ts';
import { deleteRunBranch, publishBranch } from './run-branch.ts';

type Outcome = Omit<EventOf<'decision_carried_out'>, 'type'>;

/** Does what a person decided, and logs how it went. A decision that cannot be carried out is open again. */
export async function carryOutDecision(bot: Bot, { key: runId, signal }: JobAttempt): Promise<void> {
  const state = await bot.lifecycle.find(runId);
  if (!state?.decision || state.decision.outcome) return;
  try {
    const outcome = await act(bot, state, signal);
    if (state.decision.kind === 'apply') await followApplied(bot, state);
    if (state.team && state.decision.kind !== 'keep') await deleteSpecialistBranches(bot, runId);
    await bot.lifecycle.settleDecision(runId, { type: 'decision_carried_out', ...outcome });
  } catch (error) {
    if (!isFinal(error)) throw error;
    // What stood in the way may have been the work of the worker that has the job now.
    await confirmJob();
    await bot.lifecycle.settleDecision(runId, { type: 'decision_failed', problem: messageOf(error) });
  }
}

async function act(bot: Bot, state: RunState, signal: AbortSignal): Promise<Outcome> {
  const change = state.result?.change;
  if (!change) throw new MusterError('This change was erased when the App was removed from the repository.');
  const origin = await currentOrigin(bot.books, state.spec);
  if (state.decision?.kind === 'keep') return keep(bot, state, origin, change);

  const isApply = state.decision?.kind === 'apply';
  if (isApply && holdsForkCode(state)) {
    throw new MusterError('Muster does not push a fork’s code. Use the suggestions or the patch.');
  }
  if (isApply && !targetsPullRequest(state, origin))
    return openPullRequest(bot, { state, origin, change, signal });

  const outcome = isApply ? await applyToPullRequest(bot, { state, origin, change, signal }) : {};
  await deleteRunBranch(bot, origin.thread.repo, state.spec.branch);
  return outcome;
}

/** A branch that someone has deleted, or that grew old, is made again. */
async function keep(bot: Bot, state: RunState, origin: Origin, change: Change): Promise<Outcome> {
  const { repo } = origin.thread;
  const { commit } = (await bot.books.publications.get(state.id))?.branch ?? {};
  if (commit && (await findTip(bot.app.client(repo.installation), repo, state.spec.branch))) return {};

  const branch = holdsForkCode(state) ? undefined : await publishBranch(bot, origin, state, change);
  await updatePublication(bot, state.id, { branch });
  if (branch?.commit) return {};
  throw new MusterError('This change is on no branch, so there is none to keep. Save its patch instead.');
}

async function followApplied(bot: Bot, { id, spec }: RunState): Promise<void> {
  const commit = (await bot.books.publications.get(id))?.applying?.commit;
  if (commit) await startFollowing(bot, originOf(spec).thread.repo, id, { commit });
}
