import type { Card } from '../books.ts';
import type { Bot } from '../bot.ts';
import { job } from '../jobs.ts';
import type { Thread } from '../origin.ts';

/** GitHub sends no webhook for a reaction, so a card that takes one is polled until it is settled. */
export async function watchReactions(
  bot: Bot,
  watch: { card: Card; thread: Thread; nodeId: string; revision?: number },
): Promise<void> {
  const installation = String(watch.thread.repo.installation);
  const key = `${installation}/${watch.card.key}`;
  const known = await bot.books.watched.get(key);
  // A new revision is a fresh card again.
  const since = known && known.revision === watch.revision ? known.since : undefined;
  if (since !== undefined && known?.nodeId === watch.nodeId) return;
  await bot.books.watched.set(key, { ...watch, since: since ?? Date.now() }, [
    job('poll', installation, 1000),
  ]);
}
