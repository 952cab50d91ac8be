import { DAY_MS } from '@muster/events';
import type { Bot } from '../bot.ts';
import { unlessRefused } from '../client.ts';
import { Later } from '../jobs.ts';

const EVERY_MS = 5 * 60_000;
/** A delivery is listed only once it has ended, so each look overlaps the last. */
const OVERLAP_MS = 10 * 60_000;
/** GitHub keeps a delivery this long. One that Muster keeps refusing is then given up. */
const KEPT_MS = 3 * DAY_MS;

interface Attempt {
  id: number | bigint;
  guid: string;
  at: number;
  wasAccepted: boolean;
}

/** GitHub never retries a webhook, so Muster asks again for those that it did not store. */
export async function catchUp(bot: Bot): Promise<void> {
  const { app, books } = bot;
  // Through a relay every delivery looks accepted, so on a new database none can be told from an answered one.
  const start = { seenUntil: app.isRelayed ? Date.now() + OVERLAP_MS : 0, firstMissed: {} };
  const known = await books.catchUp.update('app', (latest) => latest ?? start);
  const attempts = await attemptsSince(bot, known.seenUntil - OVERLAP_MS);

  const firstMissed: Record<string, number> = {};
  for (const { id, guid, at } of await missedAmong(bot, attempts)) {
    firstMissed[guid] = known.firstMissed[guid] ?? at;
    if (Date.now() - firstMissed[guid] > KEPT_MS) continue;
    app.log.warn({ delivery: guid }, 'A webhook was missed, so GitHub is asked to send it again.');
    await unlessRefused(
      app.itself.request('POST /app/hook/deliveries/{delivery_id}/attempts' as string, { delivery_id: id }),
    );
  }

  const seenUntil = Math.max(known.seenUntil, attempts[0]?.at ?? 0);
  await books.catchUp.set('app', { seenUntil, firstMissed });
  throw new Later(EVERY_MS);
}

/** Newest first, as GitHub lists them. */
async function attemptsSince({ app }: Bot, since: number): Promise<Attempt[]> {
  const attempts = await app.itself.paginate(
    'GET /app/hook/deliveries',
    { per_page: 100 },
    ({ data }, done) => {
      const page = data.map(({ id, guid, delivered_at, status_code }) => ({
        id,
        guid,
        at: Date.parse(delivered_at),
        wasAccepted: status_code >= 200 && status_code < 300,
      }));
      if (page.some(({ at }) => at < since)) done();
      return page;
    },
  );
  return attempts.filter(({ at }) => at >= since);
}

/** One attempt for each webhook, in the order that they happened. */
async function missedAmong({ app, books }: Bot, attempts: Attempt[]): Promise<Attempt[]> {
  const stored = new Set(
    app.isRelayed
      ? (await books.relayed.list('')).map(({ key }) => key)
      : attempts.filter(({ wasAccepted }) => wasAccepted).map(({ guid }) => guid),
  );
  const missed = attempts.filter(({ guid }) => !stored.has(guid)).toReversed();
  return [...new Map(missed.map((attempt) => [attempt.guid, attempt])).values()];
}
