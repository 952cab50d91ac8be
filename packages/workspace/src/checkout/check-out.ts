import { join } from 'node:path';
import { type Layout, layOut } from '../git/layout.ts';
import { Git } from '../git/git.ts';
import { requireCommit } from '../git/objects.ts';
import { treeOf } from '../git/trees.ts';
import { folderName, markUsed, type Mirror } from '../mirror.ts';
import type { CheckoutOptions } from '../repository.ts';
import type { Workspace } from '../workspace.ts';
import { giveAgentGit } from './agent-git.ts';
import { openWorkspace } from './open-workspace.ts';
import { returnToPool, stamp, takeFromPool } from './pool.ts';
import { type Slot, takeSlot } from './slot.ts';
import { supplyFor } from './supply.ts';
import { CACHES, WorkTree } from './work-tree.ts';

/** A workspace in a folder of Muster's own. */
export async function checkOut(mirror: Mirror, options: CheckoutOptions): Promise<Workspace> {
  const { commit, fork, signal } = options;
  const start = await startingTree(mirror, options);
  const pool = join(mirror.places.pools, fork === undefined ? 'own' : folderName(fork));
  const slot = await takeSlot(mirror.places.slots);
  try {
    const git = privateGit(mirror, slot, { head: commit });
    await takeFromPool(pool, slot);
    const workTree = new WorkTree(join(slot.directory, 'tree'), git);
    const { host, root, borrowed } = mirror;
    return openWorkspace({
      options,
      start,
      mirror: mirror.git,
      async fill() {
        await workTree.git.run(['read-tree', '--reset', '-u', commit], { signal });
        await stamp(slot);
        if (options.runsCommands) await giveAgentGit(mirror, workTree, commit);
        if (start !== commit) await workTree.git.run(['read-tree', '--reset', '-u', start], { signal });
      },
      site: { sandbox: host.sandbox, workTree, directory: slot.directory, root, borrowed, readOnly: [] },
      supply: supplyFor(mirror, options, start),
      async release() {
        // A checkout that cannot be cleaned is simply not used again.
        await returnToPool(pool, slot, workTree).catch(() => {});
        await slot.remove();
      },
    });
  } catch (error) {
    await slot.remove();
    throw error;
  }
}

/** The commit, or the tree of the change on it. */
export async function startingTree(mirror: Mirror, { commit, change }: CheckoutOptions): Promise<string> {
  markUsed(mirror.places);
  await requireCommit(mirror.git, commit);
  return change?.files.length ? treeOf(mirror.git, { ...change, base: commit }) : commit;
}

/** A git folder that borrows the mirror's objects. Those that snapshots add go when the slot does. */
export function privateGit(
  mirror: Mirror,
  slot: Slot,
  layout: Pick<Layout, 'head' | 'config' | 'convertsText'>,
): Git {
  const directory = join(slot.directory, 'git');
  const alternates = [join(mirror.git.directory, 'objects')];
  layOut(directory, { ...mirror.history, alternates, excludes: [...CACHES, ...mirror.excludes], ...layout });
  return Git.at(directory, mirror.host.env);
}
