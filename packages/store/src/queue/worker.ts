import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../database.ts';
import type { JobAttempt } from '../store.ts';
import type { Backlog, TakenJob } from './backlog.ts';
import { inBackground } from './background.ts';

const FIRST_BACK_OFF_MS = 250;
const LONGEST_BACK_OFF_MS = 5 * 60_000;
const OUTAGE_PAUSE_MS = 1000;
const LONGEST_SLEEP_MS = 3_600_000;

interface WorkerOptions {
  kind: string;
  concurrency: number;
  handler: (job: JobAttempt) => Promise<void>;
  backlog: Backlog;
  log: Log;
}

/** Runs one kind of job in this process. */
export class Worker {
  readonly #options: WorkerOptions;
  readonly #stopping = new AbortController();
  readonly #running = new Set<Promise<void>>();
  /** The groups that have had their turn in this round. */
  readonly #served = new Set<string>();
  readonly #loop: Promise<void>;
  #alarm = Promise.withResolvers<void>();

  constructor(options: WorkerOptions) {
    this.#options = options;
    this.#loop = inBackground(() => this.#work());
  }

  wake(): void {
    this.#alarm.resolve();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.wake();
    await this.#loop;
    await Promise.all(this.#running);
  }

  async #work(): Promise<void> {
    const { kind, log } = this.#options;
    while (!this.#stopping.signal.aborted) {
      // Set before looking, so a job that arrives during the look is not slept through.
      this.#alarm = Promise.withResolvers();
      const idleMs = await this.#fillSlots().catch((error: unknown) => {
        log(`Could not look for ${kind} jobs; trying again.`, error);
        return OUTAGE_PAUSE_MS;
      });

      const timer =
        idleMs === undefined ? undefined : setTimeout(() => this.wake(), Math.min(idleMs, LONGEST_SLEEP_MS));
      await this.#alarm.promise;
      clearTimeout(timer);
    }
  }

  /** Returns how long to sleep if nothing wakes the worker. */
  async #fillSlots(): Promise<number | undefined> {
    const { kind, concurrency, backlog } = this.#options;
    while (this.#running.size < concurrency) {
      // SQLite answers without yielding, so a backlog of quick jobs would otherwise shut out all I/O.
      await nextTurn();
      if (this.#stopping.signal.aborted) break;

      const job = await this.#takeInTurn();
      if (!job) return backlog.idleMs(kind);

      const running = this.#run(job).finally(() => {
        this.#running.delete(running);
        this.wake();
      });
      this.#running.add(running);
    }
    return undefined;
  }

  async #takeInTurn(): Promise<TakenJob | undefined> {
    const { kind, backlog } = this.#options;
    let job = await backlog.take(kind, [...this.#served]);
    if (!job && this.#served.size > 0) {
      job = await backlog.take(kind, []);
      if (job) this.#served.clear();
    }
    if (job) this.#served.add(job.group);
    return job;
  }

  async #run(job: TakenJob): Promise<void> {
    const { kind, handler, log } = this.#options;
    const { key, group, attempt } = job;
    const signal = AbortSignal.any([this.#stopping.signal, ...(job.lost ? [job.lost] : [])]);

    let failed = false;
    try {
      await handler({ key, group, attempt, signal, confirm: async () => job.confirm?.() });
    } catch (error) {
      failed = true;
      if (!signal.aborted)
        log(`The ${kind} job for ${key} failed on attempt ${attempt}; trying again.`, error, {
          job: kind,
          key,
          attempt,
        });
    }

    // A handler that was told to stop may have returned early, and that is no fault of the job's.
    if (signal.aborted) await this.#record(() => job.putBack(attempt, 0));
    else if (failed) await this.#record(() => job.putBack(attempt + 1, backOffMs(attempt)));
    else await this.#record(() => job.finish());
  }

  /** Until its outcome is written a job counts as running, so this outlasts a database outage. */
  async #record(write: () => Promise<void>): Promise<void> {
    for (;;) {
      try {
        return await write();
      } catch (error) {
        this.#options.log(`Could not record the end of a ${this.#options.kind} job.`, error);
        if (this.#stopping.signal.aborted) return;
        await sleep(OUTAGE_PAUSE_MS);
      }
    }
  }
}

function backOffMs(attempt: number): number {
  const longest = Math.min(FIRST_BACK_OFF_MS * 2 ** (attempt - 1), LONGEST_BACK_OFF_MS);
  return Math.round((longest * (1 + Math.random())) / 2);
}
