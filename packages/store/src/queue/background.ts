import { AsyncLocalStorage } from 'node:async_hooks';

const background = new AsyncLocalStorage<true>();

/** Marks work that no request is waiting for: jobs, and all that they start. */
export function inBackground<Result>(work: () => Result): Result {
  return background.run(true, work);
}

export function isBackground(): boolean {
  return background.getStore() === true;
}
