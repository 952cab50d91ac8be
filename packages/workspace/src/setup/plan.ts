import type { Project } from '@muster/events';
import { shellQuote } from '@muster/sandbox';
import type { Tree } from './installer.ts';
import type { Manager, Mode } from './managers/manager.ts';
import { MANAGERS } from './managers/table.ts';
import { partsOf } from './parts.ts';
import { rangeInCi, type Requirement, requirementOf, type ToolName, VERSION_FILES } from './tools.ts';

/** What set-up will do for one tree. */
export interface Plan {
  managers: Manager[];
  /** The folders besides the root that are installed. */
  folders: string[];
  requirements: Requirement[];
  bootstrap: string[];
  commands: string[];
  manifests: string[];
  readsSource: boolean;
}

export async function planSetup(tree: Tree, project: Project, mode: Mode): Promise<Plan> {
  const custom = project.setup;
  const parts = custom?.length === 0 ? [] : await partsOf(tree, project.folders ?? []);
  const managers = [...new Set(parts.map(({ manager }) => manager))];
  const recipes = await Promise.all(
    parts.map(async ({ manager, folder, tree }) => ({
      folder,
      ...(await manager.recipe(tree, mode, project)),
    })),
  );
  const recognised = recipes.flatMap(({ folder, commands }) =>
    commands.map((command) => (folder ? `cd ${shellQuote(`./${folder}`)}; ${command}` : command)),
  );
  // A project's own set-up may install in any folder, with any manager.
  const involved = custom?.length
    ? MANAGERS.filter(({ manifests }) => tree.files.some((path) => manifests.test(path)))
    : managers;
  const tools = new Set(involved.flatMap((manager) => manager.tools));
  const requirementFor = async (tool: ToolName): Promise<Requirement> => {
    const atRoot = await requirementOf(tree, tool);
    const part = parts.find(({ manager, folder }) => folder && manager.tools.includes(tool));
    const requirement = atRoot.version || !part ? atRoot : await requirementOf(part.tree, tool);
    return { ...requirement, inCi: rangeInCi(tool, project.runtimes) };
  };
  const requirements = await Promise.all([...tools].map(requirementFor));

  return {
    managers,
    folders: [...new Set(parts.flatMap(({ folder }) => folder || []))],
    requirements,
    bootstrap: recipes.flatMap((recipe) => recipe.bootstrap ?? []),
    // A project's own set-up is likely to insist on its lockfile, so that is brought up to date first.
    commands: custom ? [...(mode === 'update' ? recognised : []), ...custom] : recognised,
    manifests: manifestsOf(tree, involved),
    readsSource: Boolean(custom) || recipes.some((recipe) => recipe.readsSource),
  };
}

export function manifestsOf(tree: Tree, managers: Manager[]): string[] {
  return tree.files.filter((path) => decidesInstall(path, managers)).toSorted();
}

export function isManifest(path: string): boolean {
  return decidesInstall(path, MANAGERS);
}

function decidesInstall(path: string, managers: Manager[]): boolean {
  return VERSION_FILES.includes(path) || managers.some((manager) => manager.manifests.test(path));
}

export function fingerprint(tree: Tree, paths: string[]): string {
  return JSON.stringify(paths.map((path) => [path, tree.blobId(path)]));
}
