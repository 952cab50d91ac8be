import type { Log } from '../database.ts';

/** A job whose worker has been silent this long goes to another. */
export const silenceSeconds = 15;
const beatMs = 3000;

export interface Heartbeat {
  /** Aborts once the job is another worker's, or may be. */
  lost: AbortSignal;
  stop(): void;
}

/** `touch` answers whether the job is still this worker's. */
export function startHeartbeat(touch: () => Promise<boolean>, log: Log): Heartbeat {
  const lost = new AbortController();
  const silence = setTimeout(() => lost.abort(), silenceSeconds * 1000).unref();
  const beats = setInterval(() => {
    touch().then(
      (held) => (held ? silence.refresh() : lost.abort()),
      (error: unknown) => log('Could not tell PostgreSQL that a job is still running.', error),
    );
  }, beatMs).unref();

  return {
    lost: lost.signal,
    stop() {
      clearInterval(beats);
      clearTimeout(silence);
    },
  };
}
