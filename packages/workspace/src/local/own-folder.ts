import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { privateGit } from '../checkout/check-out.ts';
import { enforceSizeLimit, UNCOMMITTED_LIMIT } from '../checkout/size-limit.ts';
import { type Slot, takeSlot } from '../checkout/slot.ts';
import { WorkTree } from '../checkout/work-tree.ts';
import { copyIndex } from '../git/layout.ts';
import { commitTree } from '../git/merge.ts';
import { findObject } from '../git/objects.ts';
import type { Mirror } from '../mirror.ts';
import type { RawPath } from '../raw-path.ts';
import type { Clone } from './discover.ts';

/**
 * The user's folder, through a copy of their index. That vouches for untouched files, so those that
 * a filter such as LFS expanded count as unchanged although no filter runs here.
 */
export function ownFolder(mirror: Mirror, clone: Clone, slot: Slot): WorkTree {
  const git = privateGit(mirror, slot, { head: clone.head, config: clone.config, convertsText: true });
  for (const name of readdirSync(clone.gitDirectory).filter((each) =>
    /^(index|sharedindex\.\w+)$/.test(each),
  )) {
    copyIndex(join(clone.gitDirectory, name), join(git.directory, name));
  }
  return new WorkTree(clone.root, git, true);
}

export async function withOwnFolder<Result>(
  mirror: Mirror,
  clone: Clone,
  use: (workTree: WorkTree) => Promise<Result>,
): Promise<Result> {
  await using slot = await takeSlot(mirror.places.slots);
  return await use(ownFolder(mirror, clone, slot));
}

/** HEAD, or a commit on it of everything uncommitted. Its objects go to the mirror, to outlive this call. */
export function capture(mirror: Mirror, clone: Clone): Promise<{ commit: string; ignored: RawPath[] }> {
  return withOwnFolder(mirror, clone, async ({ git, folder }) => {
    const workTree = new WorkTree(
      folder.path,
      git.with({ GIT_OBJECT_DIRECTORY: join(mirror.git.directory, 'objects') }),
    );
    const { changed, untracked, ignored } = await workTree.scan();
    const paths = [...changed, ...untracked];
    enforceSizeLimit(
      UNCOMMITTED_LIMIT,
      paths.map((path) => ({ path, bytes: Number(folder.stat(path)?.size ?? 0) })),
    );

    const tree = await workTree.record(workTree.read(paths));
    const { head } = clone;
    if (head && tree === (await findObject(mirror.git, `${head}^{tree}`))?.id)
      return { commit: head, ignored };
    return { commit: await commitTree(mirror.git, tree, head ? [head] : [], 'Uncommitted work'), ignored };
  });
}
