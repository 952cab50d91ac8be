import type { RunSpec } from '@muster/events';
import type { Meter, Models } from '@muster/models';
import type { Sandbox } from '@muster/sandbox';
import type { Workspace } from '@muster/workspace';
import type { Delegation } from './delegation.ts';

/** What the operator has decided that tools need to know. None of it may reach a command or a model. */
export interface ToolSettings {
  env: Record<string, string | undefined>;
  privateHosts: string[];
  /** `privateHosts` here are the only private addresses that the web tools may reach. */
  web: { searxngUrl?: string; privateHosts: string[] };
}

/** What one run's tools work with. */
export interface Workbench {
  spec: RunSpec;
  workspace: Workspace;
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
