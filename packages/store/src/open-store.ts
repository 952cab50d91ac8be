import { takeCensus } from './census.ts';
import { compact } from './compact.ts';
import type { Log } from './database.ts';
import { createLedger } from './ledger.ts';
import { JobQueue } from './queue/job-queue.ts';
import { createRecords } from './records.ts';
import { createRuns } from './runs.ts';
import { openSqliteBacklog } from './sqlite/backlog.ts';
import { openMemoryDatabase, openSqlite } from './sqlite/open-sqlite.ts';
import type { Store } from './store.ts';
import { readSummaries } from './summaries/read-summaries.ts';

export interface StoreOptions {
  /** The folder that holds the SQLite file. */
  home: string;
  /** Use this PostgreSQL database instead. */
  databaseUrl?: string;
  /** A server stores its jobs and works any that it finds. Anything else runs only its own, from memory. */
  server?: boolean;
  /** Standard error by default. */
  log?: Log;
}

export async function openStore(options: StoreOptions): Promise<Store> {
  const {
    home,
    databaseUrl,
    server = false,
    log = (message, error) => console.error(message, error),
  } = options;
  const database = databaseUrl
    ? await import('./postgres/open-postgres.ts').then(({ openPostgres }) =>
        openPostgres(databaseUrl, server, log),
      )
    : await openSqlite(home, server, log);
  const { sql } = database;

  const backlogSql = database.backlog ? sql : await openMemoryDatabase();
  const backlog = database.backlog ?? (await openSqliteBacklog(backlogSql));
  const queue = new JobQueue({ sql, backlog, backlogSql, log });

  let closed: Promise<void> | undefined;
  async function shutDown(): Promise<void> {
    await queue.stop();
    if (backlogSql !== sql) await backlogSql.destroy();
    await database.close();
  }
  const close = (): Promise<void> => (closed ??= shutDown());

  return {
    runs: createRuns(database, queue),
    summaries: readSummaries(database),
    queue,
    ledger: (lease) => createLedger(sql, lease),
    records: (collection, schema) => createRecords(sql, queue, collection, schema),
    census: () => takeCensus(sql, backlog),
    compact: () => compact(database),
    close,
    [Symbol.asyncDispose]: close,
  };
}
