import type { Log } from '../database.ts';

/** A job whose worker has been silent this long goes to another. */
export const SILENCE_SECONDS = 15;
const BEAT_MS = 3000;

export interface Heartbeat {
  /** Aborts once the job is another worker's, or may be. */
  lost: AbortSignal;
  /** Beats now, and throws if the job is lost. */
  confirm: () => Promise<void>;
  stop(): void;
}

/** `touch` answers whether the job is still this worker's. */
export function startHeartbeat(touch: () => Promise<boolean>, log: Log): Heartbeat {
  const lost = new AbortController();
  const silence = setTimeout(() => lost.abort(), SILENCE_SECONDS * 1000).unref();
  const beats = setInterval(() => {
    beat().catch((error: unknown) => log('Could not tell PostgreSQL that a job is still running.', error));
  }, BEAT_MS).unref();

  async function beat(): Promise<void> {
    if (await touch()) silence.refresh();
    else lost.abort();
  }

  async function confirm(): Promise<void> {
    const askedAt = performance.now();
    await beat();
    lost.signal.throwIfAborted();
    // The answer may have lain unread while this process was paused.
    if (performance.now() - askedAt > BEAT_MS) await confirm();
  }

  return {
    lost: lost.signal,
    confirm,
    stop() {
      clearInterval(beats);
      clearTimeout(silence);
    },
  };
}
