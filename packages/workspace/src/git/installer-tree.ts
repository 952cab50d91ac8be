import { fromRaw } from '../raw-path.ts';
import type { Tree } from '../setup/installer.ts';
import type { Git } from './git.ts';
import { listTree, readBlobs, submoduleMode } from './trees.ts';

/** A run and its proof check one commit out several times, and listing a large one is the slowest part. */
let latest: { key: string; tree: Tree } | undefined;

/** A commit or a tree, given by its id, as set-up reads it. */
export async function installerTree(git: Git, revision: string): Promise<Tree> {
  const key = `${git.directory} ${revision}`;
  if (latest?.key !== key) latest = { key, tree: await describe(git, revision) };
  return latest.tree;
}

async function describe(git: Git, revision: string): Promise<Tree> {
  const [id, entries] = await Promise.all([
    git.text(['rev-parse', `${revision}^{tree}`]),
    listTree(git, revision),
  ]);
  const files = entries.filter(({ mode }) => mode !== submoduleMode);
  const blobs = new Map(files.map(({ path, sha }) => [fromRaw(path), sha]));
  return {
    id,
    files: [...blobs.keys()],
    blobId: (path) => blobs.get(path),
    async read(path) {
      const sha = blobs.get(path);
      return sha === undefined ? undefined : (await readBlobs(git, [sha])).get(sha);
    },
    async extract(directory) {
      await git.withIndex((indexed) =>
        indexed.with({ GIT_WORK_TREE: directory }).run(['read-tree', '--reset', '-u', id]),
      );
    },
  };
}
