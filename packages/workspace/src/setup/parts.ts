import type { Tree } from './installer.ts';
import type { Manager } from './managers/manager.ts';
import { recognise } from './managers/table.ts';

/** A package manager and the folder that it installs, which is empty for the root. */
export interface Part {
  manager: Manager;
  folder: string;
  tree: Tree;
}

/** The root's managers, then those of each folder that is a project of its own rather than a member of the root's. */
export async function partsOf(root: Tree, folders: string[]): Promise<Part[]> {
  const parts = (await recognise(root)).map((manager) => ({ manager, folder: '', tree: root }));
  const ecosystems = new Set(parts.map(({ manager }) => manager.ecosystem));
  for (const folder of folders) {
    const tree = subtree(root, folder);
    for (const manager of await recognise(tree)) {
      const isLocked = tree.files.some((path) => !path.includes('/') && manager.lockfiles?.test(path));
      if (isLocked || !ecosystems.has(manager.ecosystem)) parts.push({ manager, folder, tree });
    }
  }
  return parts;
}

function subtree(root: Tree, folder: string): Tree {
  const prefix = `${folder}/`;
  return {
    ...root,
    files: root.files.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
    read: (path) => root.read(prefix + path),
    blobId: (path) => root.blobId(prefix + path),
  };
}
