export { isMcpTool, TOOL_NAMES, toolsNamed, usesFiles } from './built-in-tools.ts';
export { runCodeAgent } from './code-agent.ts';
export { findExtras } from './extras.ts';
export { outsideResult } from './shared/outside-result.ts';
export type { AgentOutcome, AgentRequest, Delegation } from './agents/delegation.ts';
export type { ToolSettings, Workbench } from './workbench.ts';
