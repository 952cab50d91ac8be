import type { Job, JobAttempt } from '@muster/store';
import type { Bot } from './bot.ts';
import { isRefusal, LockedOut, rateLimitWaitMs } from './client.ts';
import { withinJob } from './current-job.ts';
import { setAside, troubleKey } from './troubles.ts';

type Kind =
  | 'inbox'
  | 'publish'
  | 'reply'
  | 'decide'
  | 'follow'
  | 'poll'
  | 'catch-up'
  | 'installation'
  | 'wake'
  | 'trim'
  | 'prune';

/** With the queue's back-off, these take a few minutes. */
const QUICK_ATTEMPTS = 10;

export type Handler = (bot: Bot, job: JobAttempt) => Promise<void>;

/** Thrown to have a job run again later, which is not a failure. */
export class Later extends Error {
  readonly delayMs: number;

  constructor(delayMs: number) {
    super(`Put off for ${delayMs} ms`);
    this.delayMs = delayMs;
  }
}

export function job(kind: Kind, key: string, delayMs?: number): Job {
  return { kind, key, delayMs };
}

/** No failure ends a job: one that GitHub refuses, or that keeps failing, is set aside. */
export function workOn(bot: Bot, kind: Kind, atOnce: number, handler: Handler): Promise<void> {
  const { queue } = bot.engine.store;
  const { troubles } = bot.books;
  return queue.work(kind, atOnce, async (attempt) => {
    const same = { kind, key: attempt.key, group: attempt.group };
    const isTroubled = (await troubles.get(troubleKey(same))) !== undefined;
    // A job that throws never counts this far.
    if (attempt.attempt > QUICK_ATTEMPTS) return setAside(bot, same, new Error('Its worker keeps dying.'));
    try {
      await withinJob(attempt, () => handler(bot, attempt));
    } catch (error) {
      attempt.signal.throwIfAborted();
      const delayMs = waitAskedBy(error);
      if (delayMs === undefined) {
        const isStuck = isRefusal(error) || error instanceof LockedOut || attempt.attempt >= QUICK_ATTEMPTS;
        if (isStuck || isTroubled) return setAside(bot, same, error);
        throw error;
      }
      await queue.send([{ ...same, delayMs }]);
    }
    if (isTroubled) await troubles.delete(troubleKey(same));
  });
}

/** Undefined for a real failure. */
export function waitAskedBy(error: unknown): number | undefined {
  return error instanceof Later ? error.delayMs : rateLimitWaitMs(error);
}
