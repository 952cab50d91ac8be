// All that `import … from 'muster-agents'` gives.
export type * from './api.ts';
export { createMuster } from './create-muster.ts';
export { startWorker } from './start-worker.ts';
