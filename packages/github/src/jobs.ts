import { messageOf } from '@muster/events';
import type { Job, JobAttempt } from '@muster/store';
import type { Bot } from './bot.ts';
import { isRefusal, rateLimitWaitMs } from './client.ts';

type Kind = 'inbox' | 'publish' | 'reply' | 'decide' | 'follow' | 'poll' | 'catch-up';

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

/** A job is tried until it is done, or until GitHub refuses it for good, as after an uninstall. */
export function workOn(bot: Bot, kind: Kind, atOnce: number, handler: Handler): Promise<void> {
  const { queue } = bot.engine.store;
  return queue.work(kind, atOnce, async (attempt) => {
    try {
      await handler(bot, attempt);
    } catch (error) {
      const delayMs = error instanceof Later ? error.delayMs : rateLimitWaitMs(error);
      if (delayMs !== undefined) await queue.send([job(kind, attempt.key, delayMs)]);
      else if (isRefusal(error))
        bot.app.log.warn({ kind, key: attempt.key }, `GitHub refused: ${messageOf(error)}`);
      else throw error;
    }
  });
}
