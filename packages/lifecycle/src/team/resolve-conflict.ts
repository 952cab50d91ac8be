import { hash } from 'node:crypto';
import { type Change, diffOf, type RunState, unlessEmpty } from '@muster/events';
import { Waiting } from '@muster/runner';
import { resolverAgent, resolverTask } from '@muster/team-planner';
import { filesOnly } from '../agent/open-workspace.ts';
import { startChild } from '../children/children.ts';
import { readRun } from '../logs.ts';
import type { Run } from '../run.ts';
import { finishingChild } from './finishing-child.ts';

const ADDED_MARKER = /^\+(?:<{7}|>{7}) /gm;

/** A three-way merge of changes to one commit. */
export interface Sides {
  since: Change;
  ours: Change;
  theirs: Change;
}

interface Conflict {
  sides: Sides;
  paths: string[];
  /** The specialists behind `ours` and `theirs`. */
  merged: RunState[];
  next: RunState;
  neededBy?: string;
}

/** Gives a conflict to an agent, once however often it is met. Nothing, when the agent did not settle it. */
export async function resolveConflict(run: Run, conflict: Conflict): Promise<Change | undefined> {
  const { state, journal, services } = run;
  const { sides, paths, next, neededBy } = conflict;
  const callId = `merge-${hash('sha256', `${sides.ours.patch} ${sides.theirs.patch}`).slice(0, 8)}`;
  const started = state.children.find((child) => child.callId === callId);
  const resolver = started
    ? await readRun(services.store, started.childId)
    : await startResolver(run, callId, conflict);
  if (!resolver.result) throw new Waiting('children');

  const isResolved = isSettledBy(resolver, sides);
  const blocks = isResolved ? undefined : neededBy;
  const isLogged = state.team?.conflicts.some(
    (known) => known.callId === callId && (!blocks || known.blocks === blocks),
  );
  if (!isLogged)
    await journal.append({
      type: 'conflict_settled',
      callId,
      role: next.spec.agent.name,
      paths,
      isResolved,
      blocks,
    });
  return isResolved ? resolver.change : undefined;
}

async function startResolver(
  run: Run,
  callId: string,
  { sides, paths, merged, next }: Conflict,
): Promise<never> {
  await startChild(run, {
    ...(await finishingChild(run)),
    callId,
    agent: resolverAgent,
    task: resolverTask(run.state.spec.task, paths, [...merged, next]),
    startFrom: await withMarkers(run, sides),
  });
  throw new Waiting('children');
}

async function withMarkers({ state, site, signal }: Run, { since, ours, theirs }: Sides): Promise<Change> {
  await using workspace = await site.repository.checkout(filesOnly(state.spec, ours.base, ours, signal));
  await workspace.absorb(theirs, unlessEmpty(since));
  return await workspace.snapshot();
}

/** The files are believed, not the report. Some conflicts leave no markers, so it must also have changed something. */
function isSettledBy({ status, change, spec }: RunState, { ours, theirs }: Sides): boolean {
  if (status !== 'completed' || !change || change.patch === spec.startFrom?.patch) return false;
  return markersIn(change) <= markersIn(ours) + markersIn(theirs);
}

function markersIn(change: Change): number {
  return diffOf(change).match(ADDED_MARKER)?.length ?? 0;
}
