import { once } from 'node:events';
import { type Answer, openQuestion, type Question, type RunEvent } from '@muster/events';
import type { Lifecycle } from '@muster/lifecycle';
import type { Store } from '@muster/store';

/** `moot` aborts when the question is answered elsewhere, as on the dashboard, or its run is stopped. */
export type Ask = (question: Question, moot: AbortSignal) => Promise<Omit<Answer, 'by'>>;

/** Gives nothing when the run has no open question, or no longer needs the answer. */
export async function putQuestion(
  store: Store,
  lifecycle: Lifecycle,
  runId: string,
  ask: Ask,
): Promise<{ callId: string; answer: Omit<Answer, 'by'> } | undefined> {
  const moot = new AbortController();
  const pending = async (): Promise<Question | undefined> => {
    const state = await lifecycle.find(runId);
    return state && !state.stoppedBy ? openQuestion(state) : undefined;
  };

  const question = await pending();
  if (!question) return undefined;
  const { callId } = question;
  const look = (): void =>
    void pending().then(
      (now) => now?.callId !== callId && moot.abort(),
      () => {},
    );
  using _watch = store.runs.watch((changed) => changed === runId && look());

  look();
  const answer = await Promise.race([
    ask(question, moot.signal),
    once(moot.signal, 'abort').then(() => undefined),
  ]);
  return answer && !moot.signal.aborted ? { callId, answer } : undefined;
}

/** Another process's control is in the log, but its job went to that process's own queue. */
export async function heedControl(lifecycle: Lifecycle, { type, runId }: RunEvent): Promise<void> {
  if (type !== 'question_answered' && type !== 'stop_requested') return;
  const state = await lifecycle.find(runId);
  if (state && (type === 'question_answered' || state.status === 'waiting')) await lifecycle.wake(state.spec);
}
