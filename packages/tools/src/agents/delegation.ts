import type { AgentDefinition, Change, RunState, ThinkingLevel } from '@muster/events';
import type { ToolContext } from '@muster/runner';

export interface AgentRequest {
  agent: AgentDefinition;
  task: string;
  /** For an agent that declares an `input`. */
  input?: unknown;
  model?: string;
  thinking?: ThinkingLevel;
  /** A child of this conversation, to go on with. */
  resume?: string;
  instructionsFile?: string;
}

export interface AgentOutcome {
  child: RunState;
  /** What the child itself changed, now in the caller's workspace. */
  merged?: { change: Change; conflicts: string[] };
}

interface TwinRequest {
  name: string;
  message: string;
  persona?: string;
  reset?: boolean;
}

/** How a tool starts other agents. */
export interface Delegation {
  /** Those that this run may call. */
  agents(): Promise<AgentDefinition[]>;
  /** By handle or alias, whether or not this run may call it. */
  find(name: string): Promise<AgentDefinition | undefined>;
  /** Makes the run wait until the child has ended. Throws a `MusterError` when it may not start. */
  runAgent(request: AgentRequest, context: ToolContext): Promise<AgentOutcome>;
  /** Waits likewise for the twin's answer. With no message there is none. */
  talkToTwin(request: TwinRequest, context: ToolContext): Promise<RunState | undefined>;
}
