import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf, MusterError } from '@muster/events';
import { sql as raw } from 'kysely';
import type { Database, Log, Sql } from '../database.ts';
import { migrate } from '../migrations.ts';
import type { Spelling } from '../migrations.ts';
import { openSqliteBacklog } from './backlog.ts';
import { connect, isBusy } from './connection.ts';
import { openSqliteFeed } from './feed.ts';

const SPELLING: Spelling = { counter: 'integer primary key autoincrement', sortedText: 'text' };
const STICKY_BIT = 0o1000;

export async function openSqlite(home: string, server: boolean, log: Log): Promise<Database> {
  const path = join(home, 'muster.db');
  let lock: DatabaseSync | undefined;
  let sql: Sql | undefined;

  async function release(): Promise<void> {
    await sql?.destroy();
    lock?.close();
  }

  try {
    makePrivateFolder(home);
    if (server) lock = lockOutOtherServers(home);
    sql = connect(openPrivateFile(path));
    await raw`pragma journal_mode = wal`.execute(sql);
    await raw`pragma synchronous = full`.execute(sql);
    // Otherwise an uninstalled repository's code would stay in the file's free pages.
    await raw`pragma secure_delete = on`.execute(sql);
    await migrate(sql, SPELLING);

    const opened = sql;
    const feed = await openSqliteFeed(sql, log);
    return {
      sql,
      feed,
      findText: 'instr',
      backlog: server ? await openSqliteBacklog(sql) : undefined,
      emptyJournal: () => raw`pragma wal_checkpoint(truncate)`.execute(opened),
      async close() {
        feed.close();
        await release();
      },
    };
  } catch (error) {
    await release();
    if (error instanceof MusterError) throw error;
    throw new MusterError(
      `Cannot open ${path}: ${messageOf(error)}. Set MUSTER_HOME to a folder that you can write, or restore a backup of a damaged file.`,
      { cause: error },
    );
  }
}

export async function openMemoryDatabase(): Promise<Sql> {
  const sql = connect(new DatabaseSync(':memory:'));
  await migrate(sql, SPELLING);
  return sql;
}

function makePrivateFolder(home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  // A folder that is someone else's, or everyone's like /tmp, is not ours to close.
  const { uid, mode } = statSync(home);
  if (uid === process.getuid?.() && !(mode & STICKY_BIT)) chmodSync(home, 0o700);
}

/** SQLite gives its journal files the mode of this one. */
function openPrivateFile(path: string): DatabaseSync {
  const file = new DatabaseSync(path);
  chmodSync(path, 0o600);
  return file;
}

/** A transaction that never ends holds a file lock, which the system drops when its holder dies. */
function lockOutOtherServers(home: string): DatabaseSync {
  const lock = openPrivateFile(join(home, 'server.lock'));
  try {
    lock.exec('begin immediate');
    return lock;
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    throw new MusterError(
      `Another Muster server is using ${home}. Stop it, choose another MUSTER_HOME, or set DATABASE_URL to run several on PostgreSQL.`,
    );
  }
}
