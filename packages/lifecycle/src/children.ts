import { type RunResult, type RunSpec, type RunTree, timeUsed } from '@muster/events';
import { rulesOf, Waiting } from '@muster/runner';
import { heldBack } from './accounts.ts';
import { runJob } from './jobs.ts';
import { findRun, treeOf } from './logs.ts';
import type { Run } from './run.ts';
import type { Services } from './services.ts';

export interface ChildRequest extends Pick<
  RunSpec,
  'role' | 'agent' | 'task' | 'model' | 'ceiling' | 'instructions' | 'follows'
> {
  /** Names the request within its parent, so that asking again finds the same child. */
  callId: string;
}

/**
 * Gives a child's result. A reviewer runs at once; for any other child that has not finished this throws
 * `Waiting`, and the parent asks again when it is woken.
 */
export async function runChild(run: Run, { callId, ...request }: ChildRequest): Promise<RunResult> {
  const { state, journal, services } = run;
  const childId = `${state.id}-${callId}`;
  if (!state.children.some((child) => child.childId === childId)) {
    await services.store.runs.create(await childSpec(run, childId, request), []);
    await journal.append({ type: 'child_started', childId, callId });
  }
  if (request.role === 'reviewer') await run.carryOutHere(childId);

  run.signal.throwIfAborted();
  const child = await findRun(services.store, childId);
  if (!child?.result) throw new Waiting('children');
  return child.result;
}

/** Queues as many of a waiting run's children as may work at once, in the order asked. */
export async function dispatchChildren({ store }: Services, { state, children }: RunTree): Promise<void> {
  const atWork = children.filter((child) => !child.state.result).slice(0, state.spec.policy.parallel);
  const due = atWork.filter(
    (child) => child.state.status === 'queued' || child.state.spec.role === 'reviewer',
  );
  if (state.status === 'waiting')
    await store.queue.send(due.map((child) => runJob(child.state.id, state.spec)));
}

async function childSpec(
  { state, services }: Run,
  id: string,
  request: Omit<ChildRequest, 'callId'>,
): Promise<RunSpec> {
  const { spec } = state;
  const isReviewer = request.role === 'reviewer';
  const leftMs = spec.timeMs - timeUsed(await treeOf(services.store, state));
  return {
    ...spec,
    instructions: undefined,
    follows: undefined,
    ...request,
    id,
    requestedBy: spec.agent.name,
    source: { ...spec.source, commit: state.start?.commit ?? spec.source.commit },
    startFrom: isReviewer ? undefined : state.change,
    // What the parent holds back is for its reviewer, and out of its other children's reach.
    ancestors: [
      { id: spec.id, ceiling: spec.ceiling - (isReviewer ? 0 : heldBack(spec)) },
      ...spec.ancestors,
    ],
    timeMs: Math.max(
      1,
      Math.floor(Math.min(request.agent.timeoutMs ?? Infinity, isReviewer ? leftMs : leftMs * 0.8)),
    ),
    policy: { ...spec.policy, rules: rulesOf(spec) },
  };
}
