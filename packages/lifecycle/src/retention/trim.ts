import { fold, isUndecided, type RunEvent, type RunState } from '@muster/events';
import type { Store } from '@muster/store';
import { dropCleanUps } from '../memory/groom.ts';
import { detailBytes, type Stripped, stripped } from './strip.ts';

const MOST_DETAIL_BYTES = 4 * 1024 * 1024;

export interface Trimmed {
  /** The finished runs that are past their retention, trimmed or not. */
  expired: RunState[];
  /** How long until another is. */
  nextMs?: number;
}

/** A run that a person started, with the logs of all that it started. */
interface Family {
  state: RunState;
  logs: RunEvent[][];
}

/** Takes step detail from a thread's oldest runs until the rest fits, and from any that is past its retention. */
export async function trim(store: Store, thread: string): Promise<Trimmed> {
  const rows = await store.runs.list({ thread, parent: null });
  // A run at work may be reading the transcripts of the others. Its end calls for this again.
  if (rows.some(({ status }) => status === 'queued' || status === 'running')) return { expired: [] };

  const expired: RunState[] = [];
  const agents = new Set<string>();
  const waits: number[] = [];
  let bytes = 0;
  for (const { id, agent } of rows) {
    const family = await readFamily(store, id);
    const { state } = family;
    const isLatest = !agents.has(agent);
    agents.add(agent);
    bytes += family.logs.reduce((sum, log) => sum + detailBytes(log), 0);
    if (!state.result) continue;
    for (const [first] of family.logs) if (first) await dropCleanUps(store, first.runId);

    const leftMs = state.updatedAt + state.spec.policy.retentionMs - Date.now();
    if (leftMs > 0) waits.push(leftMs);
    else expired.push(state);
    const isDue = leftMs <= 0 || (bytes > MOST_DETAIL_BYTES && !isLatest);
    if (isDue && !isUndecided(state))
      await store.runs.rewrite(family.logs.flatMap((log) => stripped(log, 'detail')));
  }
  return { expired, nextMs: waits.length > 0 ? Math.min(...waits) : undefined };
}

/** For a repository whose runs have all ended. */
export async function forget(store: Store, repository: string, what: Stripped): Promise<void> {
  for (const { id } of await store.runs.list({ repository })) {
    await store.runs.rewrite(stripped(await store.runs.events(id), what));
  }
}

async function readFamily(store: Store, id: string): Promise<Family> {
  const log = await store.runs.events(id);
  const state = fold(log);
  const children = await Promise.all(state.children.map(({ childId }) => readFamily(store, childId)));
  return { state, logs: [log, ...children.flatMap(({ logs }) => logs)] };
}
