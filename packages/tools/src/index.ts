export { builtInTools, TOOL_NAMES } from './built-in-tools.ts';
export type { AgentOutcome, AgentRequest, Delegation } from './delegation.ts';
export type { ToolSettings, Workbench } from './workbench.ts';
