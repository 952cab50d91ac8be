export type { Log } from './database.ts';
export { LeaseLost, StaleRun } from './errors.ts';
export { openStore } from './open-store.ts';
export type { StoreOptions } from './open-store.ts';
export type * from './store.ts';
export type { RunSummary, Tally } from './summaries/summaries.ts';
