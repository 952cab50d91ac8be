import { MusterError, messageOf } from '@muster/events';
import type { Folder } from '../folder/folder.ts';
import { mergeTrees } from '../git/merge.ts';
import { differences, submoduleMode } from '../git/trees.ts';
import { ancestorsOf, fromRaw, joinRecords, type RawPath } from '../raw-path.ts';
import type { Items, WorkTree } from './work-tree.ts';

export interface Merge {
  /** The trees, or commits, whose difference is to be brought in. */
  from: string;
  to: string;
  /** Whether a conflict is written with markers, or stops everything. */
  onConflict: 'mark' | 'stop';
}

/** A three-way merge into a folder as it is now. It reads and writes only the paths that differ between the trees. */
export async function mergeInto(
  workTree: WorkTree,
  { from, to, onConflict }: Merge,
): Promise<{ conflicts: string[] }> {
  const { git, folder } = workTree;
  const touched = await filesThatDiffer(workTree, from, to);
  const ours = await workTree.record(workTree.read(touched), from);
  const merged = await mergeTrees(git, from, ours, to);
  const incoming = await itemsOf(workTree, ours, merged.tree);

  const blocked = [...incoming.keys()].filter(
    (path) => incoming.get(path) && isBlocked(folder, path, incoming),
  );
  const conflicts = [...new Set([...merged.conflicts, ...blocked.map(fromRaw)])];
  if (conflicts.length > 0 && onConflict === 'stop') return { conflicts };

  for (const path of blocked) incoming.delete(path);
  const originals = workTree.read([...incoming.keys()]);
  const done: RawPath[] = [];
  try {
    write(folder, incoming, done);
  } catch (error) {
    write(folder, new Map(done.map((path) => [path, originals.get(path)])), []);
    throw new MusterError(`The change could not be written, so none of it was: ${messageOf(error)}`);
  }
  return { conflicts };
}

async function filesThatDiffer({ git }: WorkTree, from: string, to: string): Promise<RawPath[]> {
  const found = await differences(git, from, to);
  return found.filter(({ mode }) => mode !== submoduleMode).map(({ path }) => path);
}

async function itemsOf(workTree: WorkTree, from: string, to: string): Promise<Items> {
  const found = (await differences(workTree.git, from, to)).filter(({ mode }) => mode !== submoduleMode);
  const present = found.filter(({ status }) => status !== 'deleted').map(({ path }) => path);
  return workTree.withStaging(async (git, staging) => {
    await git.run(['read-tree', to]);
    await git.run(['checkout-index', '-z', '--stdin'], { input: joinRecords(present) });
    return new Map(
      found.map(({ path, status }) => [path, status === 'deleted' ? undefined : staging.get(path)]),
    );
  });
}

/** A file may be where a folder has to go, or the other way round, and be no part of the change. */
function isBlocked(folder: Folder, path: RawPath, incoming: Items): boolean {
  const stays = (other: RawPath): boolean => {
    if (!folder.stat(other)?.isDirectory()) return !incoming.has(other);
    const names = folder.list(other);
    return names.length === 0 ? other !== path : names.some((name) => stays(`${other}/${name}`));
  };
  if (folder.stat(path)?.isDirectory()) return stays(path);
  return ancestorsOf(path).some((parent) => folder.stat(parent)?.isDirectory() === false && stays(parent));
}

/** Deletions go first, since they may be making room. */
function write(folder: Folder, items: Items, done: RawPath[]): void {
  const ordered = [...items].sort(
    ([, first], [, second]) => Number(Boolean(first)) - Number(Boolean(second)),
  );
  for (const [path, item] of ordered) {
    if (item) folder.put(path, item);
    else folder.remove(path);
    done.push(path);
  }
}
