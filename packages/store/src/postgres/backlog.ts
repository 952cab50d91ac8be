import { sql as raw } from 'kysely';
import { fromKysely } from 'pg-boss';
import type { JobWithMetadata, PgBoss } from 'pg-boss';
import type { Log, Sql } from '../database.ts';
import type { Backlog, TakenJob } from '../queue/backlog.ts';
import type { Job, JobCount } from '../store.ts';
import type { Channel } from './channel.ts';
import { SILENCE_SECONDS, startHeartbeat } from './heartbeat.ts';

export const JOB_SCHEMA = 'muster_jobs';
const JOB_TABLE = raw.table(`${JOB_SCHEMA}.job`);

/** Nothing announces a dead worker's jobs, so idle workers also look this often. */
const POLL_MS = 1000;
/** A job can be due yet locked by its sender; this keeps workers from spinning on it. */
const SHORTEST_IDLE_MS = 10;
const DAY_SECONDS = 86_400;

const QUEUE_OPTIONS = {
  // For each key, at most one job runs and one waits behind it.
  policy: 'stately',
  heartbeatSeconds: SILENCE_SECONDS,
  // The heartbeat finds dead workers, so age alone never ends a job. This is the most that pg-boss allows.
  expireInSeconds: 14 * DAY_SECONDS,
  retentionSeconds: 365 * DAY_SECONDS,
  retryLimit: 1_000_000,
};

/** pg-boss counts dead workers itself. `attempt` carries the count over a throw, which makes a new job. */
interface JobData {
  attempt?: number;
}

/**
 * pg-boss keeps, locks and recovers the jobs. Its own workers cannot give groups turns or wake for a
 * delayed job, so ours fetch from it. Keys and groups are stored as JSON, which can spell any string.
 */
export class PostgresBacklog implements Backlog {
  readonly #sql: Sql;
  readonly #boss: PgBoss;
  readonly #channel: Channel;
  readonly #log: Log;
  readonly #queues = new Set<string>();

  constructor(sql: Sql, boss: PgBoss, channel: Channel, log: Log) {
    this.#sql = sql;
    this.#boss = boss;
    this.#channel = channel;
    this.#log = log;
  }

  async put(transaction: Sql, jobs: Job[]): Promise<void> {
    // Every sender locks jobs in one order, so none can deadlock.
    const ordered = jobs.toSorted(
      (one, other) => compare(one.kind, other.kind) || compare(one.key, other.key),
    );
    for (const job of ordered) await this.#putOne(transaction, job, {});
  }

  async take(kind: string, skipGroups: string[]): Promise<TakenJob | undefined> {
    const [job] = await this.#boss.fetch<JobData>(await this.#queue(kind), {
      includeMetadata: true,
      ignoreGroups: skipGroups.map((group) => JSON.stringify(group)),
    });
    return job && this.#hold(kind, job);
  }

  async idleMs(kind: string): Promise<number> {
    const { rows } = await raw<{ ms: number | null }>`
      select ceil(extract(epoch from min(start_after) - now()) * 1000)::bigint as ms
      from ${JOB_TABLE} waiting
      where name = ${await this.#queue(kind)} and state < 'active' and not exists (
        select from ${JOB_TABLE} where name = waiting.name and singleton_key = waiting.singleton_key and state = 'active'
      )`.execute(this.#sql);
    return Math.max(SHORTEST_IDLE_MS, Math.min(rows[0]?.ms ?? POLL_MS, POLL_MS));
  }

  async count(): Promise<JobCount[]> {
    const { rows } = await raw<JobCount>`
      select name as kind, count(distinct singleton_key) as count,
        count(*) filter (where retry_count > 0 or (data->>'attempt')::int > 1) as failing,
        greatest(0, extract(epoch from now() - min(start_after) filter (where state < 'active')) * 1000)::bigint as "lateMs"
      from ${JOB_TABLE} where state <= 'active' group by name`.execute(this.#sql);
    return rows;
  }

  watch(kind: string, wake: () => void): void {
    this.#channel.watch((sent) => sent === kind && wake());
  }

  async #putOne(transaction: Sql, { kind, key, group = '', delayMs = 0 }: Job, data: JobData): Promise<void> {
    const name = await this.#queue(kind);
    const singletonKey = JSON.stringify(key);
    const delay = `${Math.ceil(delayMs)} milliseconds`;

    // Updating a waiting job also locks it, so it cannot start before this transaction's writes can be seen.
    const bringForward = raw`
      update ${JOB_TABLE}
      set start_after = least(start_after, now() + ${delay}::interval), data = data || ${JSON.stringify(data)}::jsonb
      where name = ${name} and singleton_key = ${singletonKey} and state < 'active'
      returning id`;
    const options = { singletonKey, group: { id: JSON.stringify(group) }, startAfter: delay };

    // `send` adds nothing when another sender got in first, and then there is a job to bring forward.
    while ((await bringForward.execute(transaction)).rows.length === 0) {
      if (await this.#boss.send(name, data, { ...options, db: fromKysely(transaction) })) break;
    }
    await this.#channel.announce(transaction, kind);
  }

  #hold(kind: string, job: JobWithMetadata<JobData>): TakenJob {
    const key = String(JSON.parse(job.singletonKey ?? ''));
    const group = String(JSON.parse(job.groupId ?? ''));
    // Naming the attempt makes pg-boss ignore a worker that has lost the job.
    const held = { id: job.id, retryCount: job.retryCount };
    const heartbeat = startHeartbeat(
      async () => (await this.#boss.touch(job.name, held)).affected > 0,
      this.#log,
    );

    return {
      key,
      group,
      attempt: (job.data.attempt ?? 1) + job.retryCount,
      lost: heartbeat.lost,
      confirm: heartbeat.confirm,
      finish: async () => {
        heartbeat.stop();
        await this.#boss.deleteJob(job.name, held);
      },
      putBack: async (attempt, delayMs) => {
        heartbeat.stop();
        await this.#sql.transaction().execute(async (transaction) => {
          const { affected } = await this.#boss.deleteJob(job.name, held, { db: fromKysely(transaction) });
          if (affected > 0) await this.#putOne(transaction, { kind, key, group, delayMs }, { attempt });
        });
      },
    };
  }

  async #queue(kind: string): Promise<string> {
    const name = kind.replace(/[^\w-]/g, (character) => `.${character.charCodeAt(0)}.`);
    if (!this.#queues.has(name)) await this.#boss.createQueue(name, QUEUE_OPTIONS);
    this.#queues.add(name);
    return name;
  }
}

function compare(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}
