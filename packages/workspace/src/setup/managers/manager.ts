import type { Project } from '@muster/events';
import type { Tree } from '../installer.ts';
import type { ToolName } from '../tools.ts';

/** A restricted install runs no package's scripts. An update is restricted, and may also change lockfiles. */
export type Mode = 'ordinary' | 'restricted' | 'update';

interface Recipe {
  /** Fetches the package manager itself. It runs before a project's own `setup:` too. */
  bootstrap?: string;
  commands: string[];
  /** Whether an ordinary install runs or links the project's own code. */
  readsSource: boolean;
}

export interface Manager {
  /** A project gets the first manager of each ecosystem that recognises it. */
  ecosystem: 'node' | 'python' | 'cargo' | 'go' | 'maven';
  recognises(tree: Tree): boolean | Promise<boolean>;
  tools: ToolName[];
  /** Every file that decides what is installed. */
  manifests: RegExp;
  lockfiles?: RegExp;
  /** Source files that must exist for the manifests to be valid. They are written empty. */
  placeholders?: RegExp;
  recipe(tree: Tree, mode: Mode, project: Project): Recipe | Promise<Recipe>;
  /** For the install, and for every later command. */
  env?: Record<string, string>;
  /** For later commands, so that they use what is installed rather than wait for a network. */
  offlineEnv?: Record<string, string>;
  /** What the install leaves in the checkout that must not be kept. */
  discards?: RegExp;
}
