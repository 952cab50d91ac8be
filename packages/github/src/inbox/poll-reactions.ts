import { DAY_MS } from '@muster/events';
import type { JobAttempt } from '@muster/store';
import type { Bot } from '../bot.ts';
import { onReactions } from '../commands/on-control.ts';
import { Later } from '../jobs.ts';
import { COMMENTS_A_QUERY, readLiveComments } from './live-comments.ts';
import { afterPoll, gapMs, nextPoll } from './poll-pace.ts';

const EXPIRY_MS = 7 * DAY_MS;

type Watches = Awaited<ReturnType<Bot['books']['watched']['list']>>;

/** Reads the reactions on an installation's open cards, a hundred to a request, less often as they age. */
export async function pollReactions(bot: Bot, { key: installation }: JobAttempt): Promise<void> {
  const { watched, paces } = bot.books;
  const watches = (await watched.list(`${installation}/`)).toSorted(
    (first, second) => second.value.since - first.value.since,
  );
  const [freshest] = watches;
  if (!freshest) return;

  const now = Date.now();
  let pace = (await paces.get(installation)) ?? { sweptAt: 0, quickPolls: [] };
  const kind = nextPoll(pace, now);
  if (kind) {
    pace = afterPoll(pace, kind, now);
    await paces.set(installation, pace);
    const due = kind === 'sweep' ? watches : watches.slice(0, COMMENTS_A_QUERY);
    for (let from = 0; from < due.length; from += COMMENTS_A_QUERY) {
      await pollBatch(bot, Number(installation), due.slice(from, from + COMMENTS_A_QUERY));
    }
  }
  throw new Later(Math.max(0, now + gapMs(pace, freshest.value.since, now) - Date.now()));
}

async function pollBatch(bot: Bot, installation: number, batch: Watches): Promise<void> {
  const ids = batch.map(({ value }) => value.nodeId);
  const comments = await readLiveComments(bot, installation, ids);
  for (const { key, value } of batch) {
    const isExpired = Date.now() - value.since > EXPIRY_MS;
    const isSettled = await onReactions(bot, { ...value, isExpired, live: comments.get(value.nodeId) });
    if (isSettled) await bot.books.watched.delete(key);
  }
}
