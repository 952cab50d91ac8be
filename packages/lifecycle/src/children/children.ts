import {
  changesFiles,
  mergeParents,
  type RunResult,
  type RunSpec,
  type RunState,
  type RunTree,
  timeUsed,
} from '@muster/events';
import { rulesOf, Waiting } from '@muster/runner';
import { heldBack } from '../accounts.ts';
import { stop } from '../controls.ts';
import { runJob } from '../jobs.ts';
import { findRun, readRun, treeOf } from '../logs.ts';
import { projectOf, type Run } from '../run.ts';
import type { Services } from '../services.ts';

const CHILDRENS_SHARE_OF_TIME = 0.8;

export interface ChildRequest extends Pick<
  RunSpec,
  'role' | 'agent' | 'task' | 'input' | 'model' | 'ceiling' | 'instructions' | 'follows'
> {
  /** Names the request within its parent, so that asking again finds the same child. */
  callId: string;
  /** Default: its parent's work so far. */
  startFrom?: RunSpec['startFrom'];
  branch?: string;
}

/**
 * Gives a child's result. A reviewer runs at once; for any other child that has not finished this throws
 * `Waiting`, and the parent asks again when it is woken.
 */
export async function runChild(run: Run, request: ChildRequest): Promise<RunResult> {
  if (!hasChild(run.state, request.callId)) await startChild(run, request);
  if (request.role === 'reviewer') await workOnChildHere(run, request.callId);
  return (await endedChild(run, request.callId)).result;
}

export function hasChild({ children }: RunState, callId: string): boolean {
  return children.some((child) => child.callId === callId);
}

/** It is queued once its parent has begun to wait. */
export async function startChild(run: Run, { callId, ...request }: ChildRequest): Promise<void> {
  const childId = childIdOf(run.state, callId);
  await run.services.store.runs.create(await childSpec(run, childId, request), []);
  await run.journal.append({ type: 'child_started', childId, callId, writes: changesFiles(request.agent) });
}

/** A child that was cut off goes on in a job of its own, and two workers must not race for it. */
export async function workOnChildHere(run: Run, callId: string): Promise<void> {
  const child = await readRun(run.services.store, childIdOf(run.state, callId));
  if (child.status === 'queued' && !child.waitingOn) await run.carryOutHere(child.id);
}

/** Throws `Waiting` until the child has ended. */
export async function endedChild(run: Run, callId: string): Promise<RunState & { result: RunResult }> {
  run.signal.throwIfAborted();
  const child = await findRun(run.services.store, childIdOf(run.state, callId));
  if (!child?.result) throw new Waiting('children');
  return { ...child, result: child.result };
}

/**
 * Queues as many of a waiting run's children as may work at once, in the order asked. Those already at work
 * are queued too, which does nothing unless their jobs were lost with the process that held them.
 */
export async function dispatchChildren(services: Services, { state, children }: RunTree): Promise<void> {
  if (state.status !== 'waiting') return;
  const unfinished = children.map((child) => child.state).filter(({ result }) => !result);
  const { stoppedBy } = state;
  if (stoppedBy) await Promise.all(unfinished.map(({ id }) => stop(services, id, stoppedBy)));
  const due = unfinished.slice(0, state.spec.policy.parallel);
  await services.store.queue.send(due.map(({ id }) => runJob(id, state.spec)));
}

function childIdOf(parent: RunState, callId: string): string {
  return `${parent.id}-${callId}`;
}

/** Children that must queue for a place share the time, so that the last still ends before its parent must. */
function timeShare({ spec, calls, steps }: RunState): number {
  const waiting = calls.filter((call) => call.step === steps && !call.result);
  return CHILDRENS_SHARE_OF_TIME / Math.max(1, Math.ceil(waiting.length / spec.policy.parallel));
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
    input: undefined,
    ultra: undefined,
    instructions: undefined,
    follows: undefined,
    startFrom: isReviewer ? undefined : state.change,
    ...request,
    id,
    requestedBy: spec.agent.name,
    source: {
      ...spec.source,
      commit: state.start?.commit ?? spec.source.commit,
      mergeOf: mergeParents(state.diagnosis) ?? spec.source.mergeOf,
    },
    // What the parent holds back is for its reviewer, and out of its other children's reach.
    ancestors: [
      {
        id: spec.id,
        ceiling: spec.ceiling - (isReviewer ? 0 : heldBack(spec)),
        tokens: spec.agent.tokenCeilings,
      },
      ...spec.ancestors,
    ],
    timeMs: Math.max(
      1,
      Math.floor(
        Math.min(request.agent.timeoutMs ?? Infinity, isReviewer ? leftMs : leftMs * timeShare(state)),
      ),
    ),
    policy: { ...spec.policy, project: projectOf(state), rules: rulesOf(spec) },
  };
}
