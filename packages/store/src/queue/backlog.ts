import type { Sql } from '../database.ts';
import type { Job, JobCount } from '../store.ts';

export interface TakenJob {
  key: string;
  group: string;
  attempt: number;
  /** Aborts when the job has been given to another worker. */
  lost?: AbortSignal;
  confirm?: () => Promise<void>;
  finish(): Promise<void>;
  /** Puts it back as attempt number `attempt`. */
  putBack(attempt: number, delayMs: number): Promise<void>;
}

/** Where jobs wait. A job with no group is in the group `''`. */
export interface Backlog {
  put(transaction: Sql, jobs: Job[]): Promise<void>;
  /** The job that has been due longest, outside the given groups. */
  take(kind: string, skipGroups: string[]): Promise<TakenJob | undefined>;
  /** How long until `take` is worth calling again. Undefined when only a new job would change that. */
  idleMs(kind: string): Promise<number | undefined>;
  count(): Promise<JobCount[]>;
  /** Hears of jobs that other processes send. */
  watch?(kind: string, wake: () => void): void;
}
