import type { Kysely } from 'kysely';
import type { Backlog } from './queue/backlog.ts';
import type { Tables } from './tables.ts';

/** A database, or a transaction on one. */
export type Sql = Kysely<Tables>;

/** Told of faults that no caller is waiting to catch, such as a job that will be tried again. */
export type Log = (message: string, error: unknown, fields?: object) => void;

/** Carries word of appends between processes. */
export interface Feed {
  /** Called in the transaction that appends. */
  announce?(transaction: Sql, runId: string): Promise<void>;
  /** Called once that transaction is committed. */
  flush?(): Promise<void>;
  watch(listener: (runId: string) => void): Disposable;
}

/** Everything that differs between SQLite and PostgreSQL. */
export interface Database {
  sql: Sql;
  feed: Feed;
  /** The function that finds one text in another. SQLite's `like` is five times slower. */
  findText: 'instr' | 'strpos';
  /** The jobs that outlive a process. Only a server has them. */
  backlog?: Backlog;
  /** Where a journal of ours keeps copies of what has been deleted. */
  emptyJournal?(): Promise<unknown>;
  close(): Promise<void>;
}
