import { DAY_MS, HOUR_MS } from '@muster/events';
import type { Bot } from '../bot.ts';
import { Later } from '../jobs.ts';

const EVERY_MS = HOUR_MS;
/** GitHub Enterprise Server can repeat a delivery for seven days. */
const DELIVERY_LIFE_MS = 8 * DAY_MS;
/** A reply's record is what keeps it from being said again, and a monthly warning must last its month. */
const REPLY_LIFE_MS = 45 * DAY_MS;

/** Deletes the records that would otherwise only grow. Those of a run stay with it. */
export async function pruneRecords({ books, engine }: Bot): Promise<void> {
  await books.deliveries.prune(DELIVERY_LIFE_MS);
  await books.relayed.prune(DELIVERY_LIFE_MS);
  await books.followed.prune(DELIVERY_LIFE_MS);
  await books.uploads.prune(DAY_MS);
  await books.inFlight.prune(DAY_MS);
  await books.troubles.prune(REPLY_LIFE_MS);
  for (const key of await books.replies.prune(REPLY_LIFE_MS)) await books.comments.delete(key);
  await engine.store.compact();
  throw new Later(EVERY_MS);
}
