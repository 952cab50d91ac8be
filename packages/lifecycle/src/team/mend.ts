import { type EventBody, objectionsIn } from '@muster/events';
import { MENDER_CALL, menderAgent, menderTask } from '@muster/team-planner';
import { endedChild, hasChild, startChild } from '../children/children.ts';
import type { Run } from '../run.ts';
import { finishingChild } from './finishing-child.ts';

/**
 * Gives the reviewer's objections to the merged change to an agent, and throws `Waiting` until it has ended.
 * What it finishes is proved and reviewed afresh. Otherwise the change and the objections stand.
 */
export async function mend(run: Run, report: string): Promise<void> {
  const { state, journal } = run;
  const objections = objectionsIn(state.review);
  if (state.team?.isMended || objections.length === 0) return;
  if (!hasChild(state, MENDER_CALL)) {
    await startChild(run, {
      ...(await finishingChild(run)),
      callId: MENDER_CALL,
      agent: menderAgent,
      task: menderTask(state.spec.task, report, objections),
    });
  }

  const { status, change } = await endedChild(run, MENDER_CALL);
  if (status !== 'completed') return;
  const isChanged = change && change.patch !== state.change?.patch;
  const saved: EventBody[] = isChanged ? [{ type: 'workspace_saved', change }] : [];
  await journal.append(...saved, { type: 'team_mended' });
}
