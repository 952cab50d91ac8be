import { type EventBody, fold, MusterError, type RunState, type RunTree } from '@muster/events';
import { type Job, StaleRun, type Store } from '@muster/store';
import { jobsAfter } from './jobs.ts';
import type { Services } from './services.ts';

export async function findRun(store: Store, id: string): Promise<RunState | undefined> {
  const events = await store.runs.events(id);
  return events.length > 0 ? fold(events) : undefined;
}

export async function readRun(store: Store, id: string): Promise<RunState> {
  const state = await findRun(store, id);
  if (!state) throw new MusterError(`There is no run ${id}.`);
  return state;
}

export async function treeOf(store: Store, state: RunState): Promise<RunTree> {
  const children = state.children.map(async ({ childId }) => treeOf(store, await readRun(store, childId)));
  return { state, children: await Promise.all(children) };
}

/** The runs whose conversation this one continues, oldest first. */
export async function earlierRuns(store: Store, state: RunState): Promise<RunState[]> {
  if (!state.spec.follows) return [];
  const previous = await readRun(store, state.spec.follows);
  return [...(await earlierRuns(store, previous)), previous];
}

export interface Amendment {
  events: EventBody[];
  jobs?: Job[];
}

/**
 * Appends what `decide` makes of the run as it stands, and decides again if someone else wrote first.
 * False when it decided on nothing.
 */
export async function amend(
  { store, host }: Services,
  id: string,
  decide: (state: RunState) => Amendment | undefined,
): Promise<boolean> {
  for (;;) {
    const state = await readRun(store, id);
    const amendment = decide(state);
    if (!amendment) return false;
    const jobs = [...jobsAfter(host, state.spec, amendment.events), ...(amendment.jobs ?? [])];
    try {
      await store.runs.append(id, amendment.events, { after: state.seq, jobs });
      return true;
    } catch (error) {
      if (!(error instanceof StaleRun)) throw error;
    }
  }
}
