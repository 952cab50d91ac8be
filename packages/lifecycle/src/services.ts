import type { Models } from '@muster/models';
import type { Store } from '@muster/store';
import type { ToolSettings, Workbench } from '@muster/tools';
import type { Host } from './host.ts';

export interface Services {
  store: Store;
  models: Models;
  host: Host;
  sandbox: Workbench['sandbox'];
  toolSettings: ToolSettings;
  /** Our own keys, which must never be published. */
  secrets: string[];
  /** Why no command may run on this machine, if none may. */
  shellProblem(): Promise<string | undefined>;
}
