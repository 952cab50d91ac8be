import { messageOf, MusterError } from '@muster/events';
import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { PgBoss } from 'pg-boss';
import { anyText } from '../any-text.ts';
import type { Database, Log, Sql } from '../database.ts';
import { migrate } from '../migrations.ts';
import type { Spelling } from '../migrations.ts';
import { JOB_SCHEMA, PostgresBacklog } from './backlog.ts';
import { openChannel } from './channel.ts';
import type { Channel } from './channel.ts';

const SPELLING: Spelling = {
  counter: 'bigint generated always as identity primary key',
  sortedText: 'text collate "C"',
  lock: `select pg_advisory_xact_lock(hashtext('muster migrations'))`,
};

/** A run carries its writer's time, and an append commits a while after it. */
const CLOCK_SLACK_MS = 60_000;

export async function openPostgres(url: string, server: boolean, log: Log): Promise<Database> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new MusterError(
      'DATABASE_URL must look like postgres://user:password@host/database. Unset it to use SQLite.',
    );
  }

  const sql = connect(url, log);
  const boss = createBoss(url, server, log);
  let appends: Channel | undefined;
  let sends: Channel | undefined;

  async function close(): Promise<void> {
    await appends?.close();
    await sends?.close();
    await boss.stop();
    await sql.destroy();
  }

  try {
    await migrate(sql, SPELLING);
    await boss.start();
    appends = await openChannel({
      name: 'muster_appends',
      boss,
      log,
      missedSince: (time) => runsSince(sql, time),
    });
    if (server) sends = await openChannel({ name: 'muster_sends', boss, log });
    return {
      sql,
      feed: appends,
      findText: 'strpos',
      backlog: sends && new PostgresBacklog(sql, boss, sends, log),
      close,
    };
  } catch (error) {
    await close();
    if (error instanceof MusterError) throw error;
    const problem = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new MusterError(
      `Cannot use PostgreSQL: ${problem}. Check DATABASE_URL, that the server is up, and that its user may create tables and schemas.`,
    );
  }
}

function connect(url: string, log: Log): Sql {
  const types = new pg.TypeOverrides();
  // Times and micro-dollars both fit a JavaScript number.
  types.setTypeParser(pg.types.builtins.INT8, Number);

  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'muster',
    types,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    // Frees the rows that a frozen worker has locked.
    idle_in_transaction_session_timeout: 10_000,
  });
  // An `error` event that nobody hears ends the process. The pool repeats those of idle clients.
  pool.on('connect', (client) =>
    client.on('error', (error) => log('Lost a connection to PostgreSQL.', error)),
  );
  pool.on('error', () => {});
  return new Kysely({ dialect: new PostgresDialect({ pool }), plugins: [anyText] });
}

function createBoss(url: string, server: boolean, log: Log): PgBoss {
  const boss = new PgBoss({
    connectionString: url,
    application_name: 'muster',
    schema: JOB_SCHEMA,
    max: 4,
    schedule: false,
    // Supervision is what takes jobs back from dead workers.
    supervise: server,
    superviseIntervalSeconds: 2,
    monitorIntervalSeconds: 2,
  });
  boss.on('error', (error) => log('The job queue met a PostgreSQL error.', error));
  return boss;
}

async function runsSince(sql: Sql, time: number): Promise<string[]> {
  const runs = await sql
    .selectFrom('runs')
    .select('id')
    .where('updated_at', '>=', time - CLOCK_SLACK_MS)
    .execute();
  return runs.map((run) => run.id);
}
