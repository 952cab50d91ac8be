import type { RunSpec } from '@muster/events';
import type { Meter, Models } from '@muster/models';
import type { Tool } from '@muster/runner';
import type { Sandbox } from '@muster/sandbox';
import type { Workspace } from '@muster/workspace';
import type { Delegation } from './agents/delegation.ts';

/** As the operator's file gives it. */
export type McpServer = { tools?: string[] } & (
  | { url: string; token_env?: string; token_header?: string }
  | { command: string; args?: string[]; env?: Record<string, string>; pass_env?: string[] }
);

/** What the operator has decided that tools need to know. None of it may reach a command or a model. */
export interface ToolSettings {
  env: Record<string, string | undefined>;
  home: string;
  mcpServers?: Record<string, McpServer>;
  /** The tools of a library user's plugins, by name. */
  added?: ReadonlyMap<string, Tool>;
  privateHosts: string[];
  /** `privateHosts` here are the only private addresses that the web tools may reach. */
  web: { searxngUrl?: string; privateHosts: string[] };
}

/** What one run's tools work with. */
export interface Workbench {
  spec: RunSpec;
  /** Only for a tool that `usesFiles`. */
  readonly workspace: Workspace;
  signal: AbortSignal;
  /** For what must be closed when the run ends or begins to wait. */
  onEnd(close: () => Promise<void>): void;
  /** Tells the agent something, once. */
  tell(notice: string): Promise<void>;
  /** For what must run apart from the workspace, such as a browser with a network. */
  sandbox: Sandbox;
  settings: ToolSettings;
  models: Models;
  /** What a tool spends is reserved through this, and so is under the run's ceilings and on its receipt. */
  meter: Meter;
  delegation: Delegation;
  /** Gives the team's run id. */
  proposeTeam(objective: string): Promise<string>;
  /** The longest that a command may run. */
  commandTimeMs: number;
  /** A sentence when a change to this path will not be published. */
  heldBack(path: string): string | undefined;
}
