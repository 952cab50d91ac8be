import { AsyncLocalStorage } from 'node:async_hooks';
import type { JobAttempt } from '@muster/store';

/** Every request to GitHub has to know whose job it is part of, however deep in a handler it is made. */
const current = new AsyncLocalStorage<{ job: JobAttempt; startedAt: number }>();

export function withinJob(job: JobAttempt, handle: () => Promise<void>): Promise<void> {
  return current.run({ job, startedAt: Date.now() }, handle);
}

/** Throws when the job has moved to another worker, as it has after this one was paused. */
export async function confirmJob(): Promise<void> {
  await current.getStore()?.job.confirm();
}

/** All that the job knows of GitHub, it has read since this time. */
export function jobStartedAt(): number {
  return current.getStore()?.startedAt ?? Date.now();
}
