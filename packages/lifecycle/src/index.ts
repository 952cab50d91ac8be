export { sharedAccounts } from './accounts.ts';
export { carryOver } from './carry-over.ts';
export type { Briefing, BriefingOrder, Host, Site } from './host.ts';
export { createLifecycle, type Lifecycle } from './lifecycle.ts';
export { optionsAskedFor } from './options-asked-for.ts';
export { openSite } from './open-site.ts';
export type { RunOptions, RunRequest } from './plan-run.ts';
export { runId } from './run-id.ts';
