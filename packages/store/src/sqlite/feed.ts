import type { Feed, Log, Sql } from '../database.ts';
import { Watchers } from '../watchers.ts';

const POLL_MS = 100;

/** Follows the events table: at once after this process's own appends, and on a timer for other processes'. */
export async function openSqliteFeed(sql: Sql, log: Log): Promise<Feed & { close(): void }> {
  const watchers = new Watchers(log);
  const newest = await sql
    .selectFrom('events')
    .select('position')
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst();
  let heard = newest?.position ?? 0;
  let timer: NodeJS.Timeout | undefined;

  async function tellNews(): Promise<void> {
    const rows = await sql
      .selectFrom('events')
      .select(['position', 'run_id'])
      .where('position', '>', heard)
      .orderBy('position')
      .execute();
    const news = rows.filter((row) => row.position > heard);
    heard = news.at(-1)?.position ?? heard;
    for (const runId of new Set(news.map((row) => row.run_id))) watchers.tell(runId);
  }

  function flush(): Promise<void> {
    return tellNews().catch((error: unknown) => log('Could not look for new events.', error));
  }

  function stopPolling(): void {
    clearInterval(timer);
    timer = undefined;
  }

  return {
    flush,
    watch(listener) {
      const added = watchers.add(listener);
      timer ??= setInterval(() => void flush(), POLL_MS);
      return {
        [Symbol.dispose]() {
          added[Symbol.dispose]();
          if (!watchers.any) stopPolling();
        },
      };
    },
    close: stopPolling,
  };
}
