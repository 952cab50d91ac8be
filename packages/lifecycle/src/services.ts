import type { Models } from '@muster/models';
import type { Program } from '@muster/runner';
import type { Store } from '@muster/store';
import type { ToolSettings, Workbench } from '@muster/tools';
import type { Host } from './host.ts';

export interface Services {
  store: Store;
  models: Models;
  host: Host;
  sandbox: Workbench['sandbox'];
  /** Never falls back to asking a person and running unconfined. */
  confinedSandbox: Workbench['sandbox'];
  /** A library user's AI SDK agents, by their keys. */
  programs?: ReadonlyMap<string, Program>;
  toolSettings: ToolSettings;
  /** Our own keys, which must never be published. */
  secrets: string[];
  /** Why no command may run on this machine, if none may. */
  shellProblem(): Promise<string | undefined>;
}
