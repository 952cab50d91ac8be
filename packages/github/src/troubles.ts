import { DAY_MS, messageOf } from '@muster/events';
import type { Job } from '@muster/store';
import type { Bot } from './bot.ts';

const SHORTEST_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = DAY_MS / 4;
const GIVEN_UP_AFTER_MS = 7 * DAY_MS;

/**
 * For a job that trying again at once will not help, such as a result for a locked thread.
 * It is tried less and less often, and after a week only when `wakeTroubled` is called.
 */
export async function setAside(bot: Bot, job: Job, err: unknown): Promise<void> {
  const { kind, key } = job;
  const { since } = await bot.books.troubles.update(troubleKey(job), (known) => ({
    kind,
    key,
    since: known?.since ?? Date.now(),
    problem: messageOf(err),
  }));

  const ageMs = Date.now() - since;
  if (ageMs > GIVEN_UP_AFTER_MS) {
    bot.app.log.error({ job: kind, key, err }, 'A job has failed for a week, and is given up.');
    return;
  }
  const delayMs = Math.round(Math.min(Math.max(ageMs / 4, SHORTEST_WAIT_MS), LONGEST_WAIT_MS));
  bot.app.log.error({ job: kind, key, delayMs, err }, 'A job cannot be done now, and is set aside.');
  await bot.engine.store.queue.send([{ kind, key, delayMs }]);
}

/** Something has changed that may have been in their way. */
export async function wakeTroubled({ books, engine }: Bot): Promise<void> {
  const troubles = await books.troubles.list('');
  await engine.store.queue.send(troubles.map(({ value: { kind, key } }) => ({ kind, key })));
}

export function troubleKey({ kind, key }: Job): string {
  return `${kind}/${key}`;
}
