import type { Ledger } from '@muster/budget';
import type { EventBody, RunEvent, RunSpec, RunStatus } from '@muster/events';
import type { z } from 'zod';
import type { Summaries } from './summaries/summaries.ts';

/**
 * "Look at this thing". Sending a job that is already waiting only brings its time forward; sending one
 * that is running makes it run once more afterwards. So one `kind` and `key` never runs twice at once.
 */
export interface Job {
  kind: string;
  key: string;
  /** Groups take turns, so a busy repository cannot starve the others. */
  group?: string;
  delayMs?: number;
}

export interface JobAttempt {
  key: string;
  group: string;
  /** From 1. Counts throws and dead workers since the job last returned. */
  attempt: number;
  /** Aborts when the process is shutting down, or has lost touch for so long that the job moves to another. */
  signal: AbortSignal;
  /** Throws unless the job is still this worker's, and will be for some seconds yet. For effects outside the store. */
  confirm(): Promise<void>;
}

export interface Queue {
  send(jobs: Job[]): Promise<void>;
  /** A handler that throws is tried again with back-off. Kinds never wait behind one another. */
  work(kind: string, concurrency: number, handler: (job: JobAttempt) => Promise<void>): Promise<void>;
}

/** The right to write and spend for a run. A later claim voids it. */
export interface Lease {
  runId: string;
  token: number;
}

export interface AppendOptions {
  /** Throws `LeaseLost` when another worker has claimed the run since. */
  lease?: Lease;
  /** Throws `StaleRun` unless this is the run's last `seq`. */
  after?: number;
  /** Sent in the same transaction. */
  jobs?: Job[];
}

export interface RunRow {
  id: string;
  agent: string;
  role: RunSpec['role'];
  thread: string;
  repository: string;
  parent?: string;
  status: RunStatus;
  createdAt: number;
  updatedAt: number;
}

export interface RunFilter {
  thread?: string;
  repository?: string;
  agent?: string;
  /** Null asks for runs that have no parent. */
  parent?: string | null;
  statuses?: RunStatus[];
  limit?: number;
}

export interface Runs {
  /** Writes `run_queued`. False, with nothing written or sent, when the id exists. */
  create(spec: RunSpec, jobs: Job[]): Promise<boolean>;
  claim(runId: string): Promise<Lease>;
  append(runId: string, bodies: EventBody[], options?: AppendOptions): Promise<RunEvent[]>;
  events(runId: string, afterSeq?: number): Promise<RunEvent[]>;
  /** Replaces stored events, all or none, with lighter forms of themselves. Nobody is told. */
  rewrite(events: RunEvent[]): Promise<void>;
  /** Newest first. */
  list(filter: RunFilter): Promise<RunRow[]>;
  /** Hears of every append, from any worker, after it is committed, and at times twice. */
  watch(listener: (runId: string) => void): Disposable;
}

/** Small documents that a host keeps beside runs: deliveries, what it has published, whom it has refused. */
export interface Records<Value> {
  get(key: string): Promise<Value | undefined>;
  set(key: string, value: Value, jobs?: Job[]): Promise<void>;
  /** False, with nothing written or sent, when the key exists. */
  add(key: string, value: Value, jobs?: Job[]): Promise<boolean>;
  /** An atomic read, change and write. `change` may be called more than once. */
  update(key: string, change: (value: Value | undefined) => Value): Promise<Value>;
  list(prefix: string): Promise<{ key: string; value: Value }[]>;
  delete(key: string): Promise<void>;
  /** Deletes those that were last written this long ago, and gives their keys. */
  prune(olderThanMs: number): Promise<string[]>;
}

export interface JobCount {
  kind: string;
  count: number;
  /** Those that have thrown, or lost their worker, since they last returned. */
  failing: number;
  /** How long the oldest due one has waited for a worker. */
  lateMs: number;
}

export interface Census {
  runs: { status: RunStatus; count: number }[];
  jobs: JobCount[];
}

export interface Store extends AsyncDisposable {
  runs: Runs;
  summaries: Summaries;
  queue: Queue;
  /** With a lease, a reservation throws `LeaseLost` once the run is another worker's. */
  ledger(lease?: Lease): Ledger;
  records<Value>(collection: string, schema: z.ZodType<Value>): Records<Value>;
  census(): Promise<Census>;
  /** Drops what the store itself no longer needs. */
  compact(): Promise<void>;
  /** Aborts running jobs' signals, waits for their handlers, and leaves unfinished jobs stored. */
  close(): Promise<void>;
}
