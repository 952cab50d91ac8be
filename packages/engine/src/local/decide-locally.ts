import { type Change, type Decision, messageOf, MusterError, parentsOf, type RunState } from '@muster/events';
import type { Lifecycle } from '@muster/lifecycle';
import { writersOf } from '@muster/team-planner';
import type { LocalCheckout, Workspaces } from '@muster/workspace';
import { adopt } from './adopt.ts';
import { localOriginOf } from './local-host.ts';

/**
 * Applies a run's change to the checkout that it came from, keeps it on a branch there, or discards it.
 * A pull request's change came from none, so it goes to the checkout `here`.
 */
export async function decideLocally(
  { lifecycle, workspaces, here }: { lifecycle: Lifecycle; workspaces: Workspaces; here: string },
  id: string,
  decision: Decision,
  by: string,
): Promise<void> {
  const tree = await lifecycle.tree(id);
  const { state } = tree;
  const { root, url, inPlace } = localOriginOf(state.spec);
  const change = state.result?.change;
  if (!change)
    throw new MusterError(
      `Run ${id} ${state.result ? 'made no change' : 'has not finished'}, so there is nothing to ${decision}.`,
    );

  const wasInterrupted = state.decision?.kind === decision && !state.decision.outcome;
  if (!wasInterrupted && !(await lifecycle.decide(id, decision, by))) {
    const why = state.decision
      ? `was already decided on: ${state.decision.kind}`
      : `was taken over by run ${state.supersededBy}`;
    throw new MusterError(`The change of run ${id} ${why}.`);
  }

  try {
    if (decision !== 'discard' || inPlace) {
      const checkout = await workspaces.local(url ? here : root);
      const works = [{ state, change }, ...(decision === 'keep' ? writersOf(tree) : [])];
      for (const work of works) {
        const own = url
          ? await adopt(checkout, work.change.patch, parentsOf(work.state, work.change), url)
          : work.change;
        await carryOut(checkout, work.state, own, decision);
      }
    }
  } catch (error) {
    await lifecycle.settleDecision(id, { type: 'decision_failed', problem: messageOf(error) });
    throw error;
  }
  await lifecycle.settleDecision(id, { type: 'decision_carried_out' });
}

async function carryOut(
  checkout: LocalCheckout,
  { id, spec }: RunState,
  change: Change,
  decision: Decision,
): Promise<void> {
  if (decision === 'keep')
    return checkout.keep(change, spec.branch, `Add the change of ${spec.agent.name}\n\nMuster-Run: ${id}`);

  const { conflicts } = await (decision === 'apply' ? checkout.apply(change) : checkout.revert(change));
  if (conflicts.length > 0) {
    throw new MusterError(
      `Your edits since the run conflict with it in ${conflicts.join(', ')}, so nothing was written. \`muster keep ${id}\` puts the change on a branch.`,
    );
  }
}
