import { sql as raw } from 'kysely';
import type { PgBoss } from 'pg-boss';
import type { Log, Sql } from '../database.ts';
import { Watchers } from '../watchers.ts';

/** One kind of news that every process on the database hears. */
export interface Channel {
  /** Sent when the transaction commits. */
  announce(transaction: Sql, subject: string): Promise<void>;
  watch(listener: (subject: string) => void): Disposable;
  close(): Promise<void>;
}

interface ChannelOptions {
  name: string;
  boss: PgBoss;
  log: Log;
  /** What may have been announced since a time. Asked after a dropped connection. */
  missedSince?: (time: number) => Promise<string[]>;
}

export async function openChannel({ name, boss, log, missedSince }: ChannelOptions): Promise<Channel> {
  const watchers = new Watchers(log);
  let lastHeardAt: number | undefined;

  function hear(payload: string): void {
    lastHeardAt = Date.now();
    watchers.tell(String(JSON.parse(payload)));
  }

  function catchUp(): void {
    const since = lastHeardAt;
    lastHeardAt = Date.now();
    if (since === undefined) return;
    missedSince?.(since).then(
      (subjects) => subjects.forEach((subject) => watchers.tell(subject)),
      (error: unknown) => log('Could not catch up after reconnecting to PostgreSQL.', error),
    );
  }

  // pg-boss's listener tests its own connection and reopens it.
  const listener = await boss.getDb().listen?.(name, hear, catchUp);

  return {
    async announce(transaction, subject) {
      await raw`select pg_notify(${name}, ${JSON.stringify(subject)})`.execute(transaction);
    },
    watch: (watcher) => watchers.add(watcher),
    close: async () => listener?.close(),
  };
}
