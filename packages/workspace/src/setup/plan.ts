import type { Project } from '@muster/events';
import type { Tree } from './installer.ts';
import type { Manager, Mode } from './managers/manager.ts';
import { MANAGERS, recognise } from './managers/table.ts';
import { type Requirement, requirementOf, VERSION_FILES } from './tools.ts';

/** What set-up will do for one tree. */
export interface Plan {
  managers: Manager[];
  requirements: Requirement[];
  bootstrap: string[];
  commands: string[];
  manifests: string[];
  readsSource: boolean;
}

export async function planSetup(tree: Tree, project: Project, mode: Mode): Promise<Plan> {
  const custom = project.setup;
  const managers = custom?.length === 0 ? [] : await recognise(tree);
  const recipes = await Promise.all(managers.map(async (manager) => manager.recipe(tree, mode)));
  const recognised = recipes.flatMap((recipe) => recipe.commands);
  // A project's own set-up may install in any folder, with any manager.
  const involved = custom?.length
    ? MANAGERS.filter(({ manifests }) => tree.files.some((path) => manifests.test(path)))
    : managers;
  const tools = new Set(involved.flatMap((manager) => manager.tools));
  const requirements = await Promise.all([...tools].map((tool) => requirementOf(tree, tool)));

  return {
    managers,
    requirements,
    bootstrap: recipes.flatMap((recipe) => recipe.bootstrap ?? []),
    // A project's own set-up is likely to insist on its lockfile, so that is brought up to date first.
    commands: custom ? [...(mode === 'update' ? recognised : []), ...custom] : recognised,
    manifests: manifestsOf(tree, involved),
    readsSource: Boolean(custom) || recipes.some((recipe) => recipe.readsSource),
  };
}

export function manifestsOf(tree: Tree, managers: Manager[]): string[] {
  const isManifest = (path: string): boolean =>
    VERSION_FILES.includes(path) || managers.some((manager) => manager.manifests.test(path));
  return tree.files.filter(isManifest).toSorted();
}

export function fingerprint(tree: Tree, paths: string[]): string {
  return JSON.stringify(paths.map((path) => [path, tree.blobId(path)]));
}
