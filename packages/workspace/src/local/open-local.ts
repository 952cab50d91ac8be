import { writeFile } from 'node:fs/promises';
import type { Change } from '@muster/events';
import { mergeInto } from '../checkout/merge-into.ts';
import { Folder } from '../folder/folder.ts';
import { treeOf } from '../git/trees.ts';
import { type Host, openMirror } from '../mirror.ts';
import { openRepository } from '../open-repository.ts';
import type { LocalCheckout } from '../workspaces.ts';
import { findDependencies } from './dependencies.ts';
import { discover } from './discover.ts';
import { takeLease } from './in-place.ts';
import { keep } from './keep.ts';
import { capture, withOwnFolder } from './own-folder.ts';

export async function openLocal(
  host: Host,
  directory: string,
  installsAfresh = false,
): Promise<LocalCheckout> {
  const clone = await discover(directory, host.env, host.plainGit);
  const { root, history, excludes } = clone;
  const key = `local:${root}`;
  // The clone's own objects have to move, since a checkout takes its path. It names the others by theirs.
  const borrowed = clone.objectFolders.map((source, index) => ({
    source,
    path: index === 0 ? '/sandbox/git/clone' : source,
  }));
  const bare = openMirror(host, { key, root, history, excludes, borrowed });
  await writeFile(bare.places.owner, root);
  const { commit, ignored } = await capture(bare, clone);
  const mirror = installsAfresh
    ? bare
    : { ...bare, dependencies: findDependencies(new Folder(root), ignored) };

  const merge = (change: Change, direction: 'apply' | 'revert'): Promise<{ conflicts: string[] }> =>
    withOwnFolder(mirror, clone, async (workTree) => {
      const tree = await treeOf(mirror.git, change);
      const [from, to] = direction === 'apply' ? [change.base, tree] : [tree, change.base];
      return mergeInto(workTree, { from, to, onConflict: 'stop' });
    });

  return {
    root,
    key,
    repository: openRepository(mirror),
    commit,
    head: clone.head,
    apply: (change) => merge(change, 'apply'),
    revert: (change) => merge(change, 'revert'),
    keep: (change, branch, message) => keep(mirror, clone, change, branch, message),
    lease: () => takeLease(mirror, clone),
  };
}
