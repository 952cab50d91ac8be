import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { MusterError } from '@muster/events';
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import { anyText } from '../any-text.ts';
import type { Sql } from '../database.ts';
import { Turns } from './turns.ts';

const BUSY_CODE = 5;
const LONGEST_WAIT_MS = 30_000;
/** Each length of a list makes another statement. */
const MOST_STATEMENTS = 500;

export function isBusy(error: unknown): boolean {
  return error instanceof Error && 'errcode' in error && (Number(error.errcode) & 0xff) === BUSY_CODE;
}

/** Has Kysely leave it to the driver to say whose turn it is. */
class TurnTakingAdapter extends SqliteAdapter {
  override get supportsMultipleConnections(): boolean {
    return true;
  }
}

export function connect(file: DatabaseSync): Sql {
  return new Kysely({
    plugins: [anyText],
    dialect: {
      createAdapter: () => new TurnTakingAdapter(),
      createDriver: () => createDriver(file),
      createIntrospector: (database) => new SqliteIntrospector(database),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  });
}

function createDriver(file: DatabaseSync): Driver {
  // Preparing a statement takes longer than running it.
  const statements = new Map<string, StatementSync>();
  const prepared = (sql: string): StatementSync => {
    if (statements.size > MOST_STATEMENTS) statements.clear();
    return statements.getOrInsertComputed(sql, () => file.prepare(sql));
  };
  const turns = new Turns();
  const connection: DatabaseConnection = {
    executeQuery: (query) => whenFree(() => execute(prepared(query.sql), query)),
    streamQuery() {
      throw new Error('The store does not stream rows.');
    },
  };

  return {
    init: async () => {},
    acquireConnection: () => turns.take().then(() => connection),
    releaseConnection: async () => turns.release(),
    // A deferred transaction that reads and then writes fails outright if another process wrote between.
    beginTransaction: () => whenFree(() => file.exec('begin immediate')),
    commitTransaction: async () => file.exec('commit'),
    // After some faults, such as a full disk, SQLite has already rolled back.
    rollbackTransaction: async () => (file.isTransaction ? file.exec('rollback') : undefined),
    destroy: async () => file.close(),
  };
}

function execute<Row>(statement: StatementSync, { parameters }: CompiledQuery): QueryResult<Row> {
  return { rows: statement.all(...(parameters as SQLInputValue[])) as Row[] };
}

/** Waits for other writers here, because SQLite's own time-out would block the event loop. */
async function whenFree<Result>(statement: () => Result): Promise<Result> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (;;) {
    try {
      return statement();
    } catch (error) {
      if (!isBusy(error)) throw error;
      if (performance.now() > deadline) {
        throw new MusterError(
          `Another process has kept Muster's database locked for ${LONGEST_WAIT_MS / 1000} seconds. End it and try again.`,
        );
      }
      await sleep(1 + Math.random() * 4);
    }
  }
}
