import { MusterError } from '@muster/events';
import { sql } from 'kysely';
import type { Sql } from './database.ts';

/** The few words in which the databases differ. */
export interface Spelling {
  /** A primary key that counts up and is never reused. */
  counter: string;
  /** Text that sorts by its bytes, so that a prefix is a range. */
  sortedText: string;
  /** Makes processes that start together migrate one at a time. */
  lock?: string;
}

/** A database's version is how many of these it has had. Add to the end; never change one that has shipped. */
const migrations: ((spelling: Spelling) => string[])[] = [
  ({ counter, sortedText }) => [
    `create table runs (
      position ${counter},
      id text not null unique,
      agent text not null,
      role text not null,
      thread text not null,
      repository text not null,
      parent text,
      status text not null,
      last_seq integer not null,
      lease integer not null,
      created_at bigint not null,
      updated_at bigint not null,
      family bigint not null default 0,
      person text not null,
      model text not null,
      thinking text not null,
      day_ceiling bigint not null,
      cost bigint not null default 0,
      reason text,
      ended_at bigint,
      stopping integer not null default 0,
      proposing integer not null default 0,
      has_change integer not null default 0,
      superseded integer not null default 0,
      settled integer not null default 0,
      decision text,
      decision_problem text,
      question text,
      search text not null,
      task text not null,
      output text not null default ''
    )`,
    'create index runs_by_family on runs (family)',
    'create index runs_by_thread on runs (thread, position)',
    'create index runs_by_repository on runs (repository, position)',
    'create index runs_by_parent on runs (parent, position)',
    'create index runs_by_status on runs (status, position)',
    `create table tallies (
      dimension text not null,
      day integer not null,
      repository text not null,
      name text not null,
      cost bigint not null,
      fresh bigint not null,
      cache_read bigint not null,
      cache_write bigint not null,
      output bigint not null,
      runs integer not null,
      changes integer not null,
      applied integer not null,
      primary key (dimension, day, repository, name)
    )`,
    `create table events (
      position ${counter},
      run_id text not null references runs (id) on delete cascade,
      seq integer not null,
      at bigint not null,
      body text not null,
      unique (run_id, seq)
    )`,
    `create table records (
      collection text not null,
      key ${sortedText} not null,
      value text not null,
      primary key (collection, key)
    )`,
    'create table accounts (id text primary key, committed bigint not null)',
    `create table reservations (
      id text primary key,
      run_id text not null,
      account_ids text not null,
      amount bigint not null,
      cost bigint
    )`,
    'create index open_reservations on reservations (run_id) where cost is null',
    `create table jobs (
      position ${counter},
      kind text not null,
      key text not null,
      group_id text not null,
      due_at bigint,
      running integer not null,
      attempts integer not null,
      unique (kind, key)
    )`,
    'create index jobs_by_time on jobs (kind, running, due_at)',
  ],
  () => [
    'alter table records add column written_at bigint not null default 0',
    `update records set written_at = ${Date.now()}`,
  ],
];

export async function migrate(database: Sql, spelling: Spelling): Promise<void> {
  await database.transaction().execute(async (transaction) => {
    if (spelling.lock) await sql.raw(spelling.lock).execute(transaction);
    await sql`create table if not exists migrations (version integer primary key)`.execute(transaction);

    const applied = await transaction.selectFrom('migrations').select('version').execute();
    if (applied.length > migrations.length) {
      throw new MusterError(
        `A newer Muster wrote this database (schema ${applied.length}; this one knows ${migrations.length}). ` +
          'Upgrade Muster, or restore a backup from before the upgrade.',
      );
    }

    for (const [index, migration] of migrations.entries()) {
      if (index < applied.length) continue;
      for (const statement of migration(spelling)) await sql.raw(statement).execute(transaction);
      await transaction
        .insertInto('migrations')
        .values({ version: index + 1 })
        .execute();
    }
  });
}
