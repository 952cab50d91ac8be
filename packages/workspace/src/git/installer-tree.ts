import { fromRaw } from '../raw-path.ts';
import type { Tree } from '../setup/installer.ts';
import type { Git } from './git.ts';
import { listTree, SUBMODULE_MODE } from './listing.ts';
import { readObject, remembered } from './objects.ts';

/** A commit or a tree, given by its id, as set-up reads it. */
export function installerTree(git: Git, revision: string): Promise<Tree> {
  return remembered(git, ['listing', revision], () => describe(git, revision));
}

async function describe(git: Git, revision: string): Promise<Tree> {
  const [{ id }, entries] = await Promise.all([
    readObject(git, `${revision}^{tree}`),
    listTree(git, revision),
  ]);
  const files = entries.filter(({ mode }) => mode !== SUBMODULE_MODE);
  const blobs = new Map(files.map(({ path, sha }) => [fromRaw(path), sha]));
  return {
    id,
    files: [...blobs.keys()],
    blobId: (path) => blobs.get(path),
    async read(path) {
      const sha = blobs.get(path);
      return sha === undefined ? undefined : (await readObject(git, sha)).content;
    },
    async extract(directory) {
      await git.withIndex((indexed) =>
        indexed.with({ GIT_WORK_TREE: directory }).run(['read-tree', '--reset', '-u', id]),
      );
    },
  };
}
