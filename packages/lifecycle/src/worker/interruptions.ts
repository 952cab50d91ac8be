import { Waiting } from '@muster/runner';
import type { Store } from '@muster/store';
import { OutOfTime, Stopped } from './end-early.ts';
import type { HeldJournal } from './journal.ts';

const MOST_KEPT_FOR_REPORT_MS = 180_000;

export interface Interruptions {
  /** Its reason says which it was: a stop, the time ceiling or a shutdown. */
  signal: AbortSignal;
  timeShort: AbortSignal;
  release: () => void;
}

export function watchForInterruptions(
  store: Store,
  journal: HeldJournal,
  usedMs: number,
  shutdown: AbortSignal,
): Interruptions {
  const { state } = journal;
  const ending = new AbortController();
  const timeShort = new AbortController();

  const leftMs = state.spec.timeMs - usedMs;
  const keptMs =
    state.spec.role === 'reviewer' ? 0 : Math.min(state.spec.timeMs / 5, MOST_KEPT_FOR_REPORT_MS);
  const timers = [
    setTimeout(() => ending.abort(new OutOfTime()), Math.max(leftMs, 0)),
    setTimeout(() => timeShort.abort(), Math.max(leftMs - keptMs, 0)),
  ];

  const heedStop = (): void => {
    if (state.stoppedBy) ending.abort(new Stopped(state.stoppedBy));
  };
  const unwatch = store.runs.watch((runId) => {
    if (runId === state.id) journal.catchUp().then(heedStop, (error: unknown) => ending.abort(error));
  });
  heedStop();

  const handBack = (): void => ending.abort(new Waiting('worker'));
  shutdown.addEventListener('abort', handBack);
  if (shutdown.aborted) handBack();

  return {
    signal: ending.signal,
    timeShort: timeShort.signal,
    release() {
      timers.forEach(clearTimeout);
      unwatch();
      shutdown.removeEventListener('abort', handBack);
    },
  };
}
