export { costLimit } from './ask-model.ts';
export { type Limit, timeLimit } from './limits.ts';
export { runLoop } from './loop.ts';
export { rulesOf } from './rules.ts';
export { type Journal, type Runtime, Waiting } from './runtime.ts';
export { systemPrompt } from './system-prompt.ts';
export type { Tool, ToolContext } from './tool.ts';
export { transcriptOf } from './transcript.ts';
