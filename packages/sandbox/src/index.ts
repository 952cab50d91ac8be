export { createSandbox } from './create-sandbox.ts';
export { removeFolder } from './folders.ts';
export type { Command, CommandResult, Enclosure, Limits, Sandbox, Session } from './sandbox.ts';
export { selfTest } from './self-test.ts';
export { unconfinedSandbox } from './unconfined.ts';
