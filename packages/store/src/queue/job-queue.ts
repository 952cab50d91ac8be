import type { Log, Sql } from '../database.ts';
import type { Job, JobAttempt, Queue } from '../store.ts';
import type { Backlog } from './backlog.ts';
import { Worker } from './worker.ts';

interface JobQueueOptions {
  sql: Sql;
  backlog: Backlog;
  /** The database that holds the backlog: `sql` itself, or one in memory. */
  backlogSql: Sql;
  log: Log;
}

export class JobQueue implements Queue {
  readonly #options: JobQueueOptions;
  readonly #workers: { kind: string; worker: Worker }[] = [];

  constructor(options: JobQueueOptions) {
    this.#options = options;
  }

  async send(jobs: Job[]): Promise<void> {
    if (jobs.length === 0) return;
    const { backlog, backlogSql } = this.#options;
    await backlogSql.transaction().execute((transaction) => backlog.put(transaction, jobs));
    this.#wake(jobs);
  }

  /** Runs a transaction whose jobs exist only if it commits, and start only after it has. */
  async transact<Result>(
    write: (transaction: Sql, send: (jobs: Job[]) => void) => Promise<Result>,
  ): Promise<Result> {
    const { sql, backlog, backlogSql } = this.#options;
    const stored = backlogSql === sql;
    const jobs: Job[] = [];

    const result = await sql.transaction().execute(async (transaction) => {
      const written = await write(transaction, (sent) => jobs.push(...sent));
      if (stored) await backlog.put(transaction, jobs);
      return written;
    });

    if (stored) this.#wake(jobs);
    else await this.send(jobs);
    return result;
  }

  async work(kind: string, concurrency: number, handler: (job: JobAttempt) => Promise<void>): Promise<void> {
    const { backlog, log } = this.#options;
    backlog.watch?.(kind, () => this.#wake([{ kind }]));
    this.#workers.push({ kind, worker: new Worker({ kind, concurrency, handler, backlog, log }) });
  }

  async stop(): Promise<void> {
    await Promise.all(this.#workers.map(({ worker }) => worker.stop()));
  }

  #wake(jobs: Pick<Job, 'kind'>[]): void {
    for (const { kind, worker } of this.#workers) {
      if (jobs.some((job) => job.kind === kind)) worker.wake();
    }
  }
}
