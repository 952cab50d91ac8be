import type { Workspace } from '@muster/workspace';

/** What one run's tools work with. */
export interface Workbench {
  workspace: Workspace;
  /** The longest that a command may run. */
  commandTimeMs: number;
  /** A sentence when a change to this path will not be published. */
  heldBack(path: string): string | undefined;
}
