import { ancestorsOf, type RawPath } from '../raw-path.ts';
import type { TreeEdit } from '../repository.ts';
import type { Git } from './git.ts';
import { findObject, readObject } from './objects.ts';

export interface Entry {
  path: RawPath;
  mode: TreeEdit['mode'];
  sha: string;
}

/** A line of a tree object, with its mode as it is stored. */
export interface Child {
  name: RawPath;
  mode: string;
  sha: string;
}

export const SUBMODULE_MODE = '160000';
export const FOLDER_MODE = '40000';

/** The files, links and submodules of a commit or a tree, in git's order: all, or those at and under `paths`. */
export function listTree(git: Git, revision: string, paths?: RawPath[]): Promise<Entry[]> {
  const wanted = new Set(paths);
  const onTheWay = new Set(paths?.flatMap(ancestorsOf));

  async function list(tree: string, prefix: RawPath, isWhole: boolean): Promise<Entry[]> {
    const entries: (Entry | Promise<Entry[]>)[] = [];
    for (const { name, mode, sha } of await childrenOf(git, tree)) {
      const path = prefix + name;
      const isWanted = isWhole || wanted.has(path);
      if (mode !== FOLDER_MODE) {
        if (isWanted) entries.push({ path, mode: modeOf(mode), sha });
      } else if (isWanted || onTheWay.has(path)) entries.push(list(sha, `${path}/`, isWanted));
    }
    return (await Promise.all(entries.map(async (entry) => entry))).flat();
  }
  return list(`${revision}^{tree}`, '', !paths || wanted.has('.'));
}

export async function sizeTree(
  git: Git,
  revision: string,
  paths: RawPath[],
): Promise<(Entry & { bytes: number })[]> {
  const entries = await listTree(git, revision, paths);
  return Promise.all(
    entries.map(async (entry) => ({ ...entry, bytes: (await findObject(git, entry.sha))?.bytes ?? 0 })),
  );
}

export async function submodulesIn(git: Git, revision: string): Promise<RawPath[]> {
  const entries = await listTree(git, revision);
  return entries.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path);
}

export async function childrenOf(git: Git, tree: string): Promise<Child[]> {
  const { id, content } = await readObject(git, tree);
  const text = content.toString('latin1');
  const children: Child[] = [];
  for (let start = 0; start < text.length;) {
    const [space, nul] = [text.indexOf(' ', start), text.indexOf('\0', start)];
    const end = nul + 1 + id.length / 2;
    const sha = content.toString('hex', nul + 1, end);
    // Some old tools padded a folder's mode with a zero.
    children.push({
      mode: text.slice(start, space).replace(/^0/, ''),
      name: text.slice(space + 1, nul),
      sha,
    });
    start = end;
  }
  return children;
}

export function modeOf(mode: string): Entry['mode'] {
  return mode === '100755' || mode === '120000' || mode === SUBMODULE_MODE ? mode : '100644';
}
