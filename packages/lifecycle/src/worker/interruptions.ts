import { addAbortListener } from 'node:events';
import { Waiting } from '@muster/runner';
import type { Store } from '@muster/store';
import { OutOfTime, Stopped } from './end-early.ts';
import type { HeldJournal } from './journal.ts';

const MOST_KEPT_FOR_REPORT_MS = 180_000;

export interface Interruptions extends Disposable {
  /** Its reason says which it was: a stop, the time ceiling or a shutdown. */
  signal: AbortSignal;
  timeShort: AbortSignal;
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
  const watching = new DisposableStack();
  watching.use(setTimeout(() => ending.abort(new OutOfTime()), Math.max(leftMs, 0)));
  watching.use(setTimeout(() => timeShort.abort(), Math.max(leftMs - keptMs, 0)));

  const heedStop = (): void => {
    if (state.stoppedBy) ending.abort(new Stopped(state.stoppedBy));
  };
  watching.use(
    store.runs.watch((runId) => {
      if (runId === state.id) journal.catchUp().then(heedStop, (error: unknown) => ending.abort(error));
    }),
  );
  heedStop();

  watching.use(addAbortListener(shutdown, () => ending.abort(new Waiting('worker'))));
  return { signal: ending.signal, timeShort: timeShort.signal, [Symbol.dispose]: () => watching.dispose() };
}
