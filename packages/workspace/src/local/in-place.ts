import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MusterError } from '@muster/events';
import type { Enclosure } from '@muster/sandbox';
import { startingTree } from '../checkout/check-out.ts';
import { mergeInto } from '../checkout/merge-into.ts';
import { openWorkspace } from '../checkout/open-workspace.ts';
import { takeSlot } from '../checkout/slot.ts';
import { NOTHING_INSTALLED, supplyFor } from '../checkout/supply.ts';
import { submodulesIn } from '../git/listing.ts';
import { tryLock } from '../lock.ts';
import type { Mirror } from '../mirror.ts';
import { fromRaw, isWithin } from '../raw-path.ts';
import type { CheckoutOptions } from '../repository.ts';
import type { Workspace } from '../workspace.ts';
import type { Lease } from '../workspaces.ts';
import { withDependencies } from './dependencies.ts';
import type { Clone } from './discover.ts';
import { ownFolder } from './own-folder.ts';

export async function takeLease(mirror: Mirror, clone: Clone): Promise<Lease | undefined> {
  const lock = tryLock(mirror.places.lease);
  if (!lock) return undefined;
  const opened: Workspace[] = [];
  return {
    async checkout(options) {
      const workspace = await checkOutInPlace(mirror, clone, options);
      opened.push(workspace);
      return workspace;
    },
    async release() {
      using _lock = lock;
      await Promise.all(opened.map((workspace) => workspace.close()));
    },
  };
}

async function checkOutInPlace(mirror: Mirror, clone: Clone, options: CheckoutOptions): Promise<Workspace> {
  const start = await startingTree(mirror, options);
  const slot = await takeSlot(mirror.places.slots);
  try {
    const workTree = ownFolder(mirror, clone, slot);
    // A run that goes on after a wait usually finds its change still there, and then this writes nothing.
    const { conflicts } = await mergeInto(workTree, { from: options.commit, to: start, onConflict: 'stop' });
    if (conflicts.length > 0) {
      throw new MusterError(
        `The run's change conflicts with your edits to ${conflicts.join(', ')}. Run it without --in-place.`,
      );
    }
    await workTree.git.run(['read-tree', '--reset', start]);

    const own = mirror.dependencies && { ...mirror.dependencies, layers: [] };
    const readOnly = await gitFolders(mirror, clone, start);
    return openWorkspace({
      options,
      start,
      mirror: mirror.git,
      site: {
        sandbox: mirror.host.sandbox,
        workTree,
        directory: slot.directory,
        root: clone.root,
        borrowed: [],
        readOnly,
      },
      supply: {
        ...supplyFor(mirror, options, start),
        install: async () => withDependencies(NOTHING_INSTALLED, own),
      },
      shared: true,
      release: () => slot.remove(),
    });
  } catch (error) {
    await slot.remove();
    throw error;
  }
}

/** The user's own git runs what these name, and also looks into each submodule. */
async function gitFolders(mirror: Mirror, clone: Clone, tree: string): Promise<Enclosure['readOnly']> {
  const submodules = await submodulesIn(mirror.git, tree);
  const paths = [
    join(clone.root, '.git'),
    clone.git.directory,
    ...clone.objectFolders.filter((path) => !isWithin(path, clone.git.directory)),
    // Nothing in a submodule can be part of a change, so each is closed as a whole.
    ...submodules.map((path) => join(clone.root, fromRaw(path))),
  ];
  return [...new Set(paths)].filter((path) => existsSync(path)).map((path) => ({ source: path, path }));
}
