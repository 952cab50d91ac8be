import { isDeepStrictEqual } from 'node:util';
import { MusterError, messageOf } from '@muster/events';
import type { Folder, Item } from '../folder/folder.ts';
import { SUBMODULE_MODE } from '../git/listing.ts';
import { mergeTrees } from '../git/merge.ts';
import { differences } from '../git/trees.ts';
import { ancestorsOf, fromRaw, joinRecords, type RawPath } from '../raw-path.ts';
import type { Items, WorkTree } from './work-tree.ts';

interface Merge {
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
  const touched = (await differences(git, from, to)).filter(({ mode }) => mode !== SUBMODULE_MODE);
  const paths = touched.map(({ path }) => path);
  const ours = await workTree.record(workTree.read(paths), from);
  const merged = await mergeTrees(git, from, ours, to);
  const incoming = await incomingItems(workTree, ours, merged.tree);

  const blocked = [...incoming.keys()].filter(
    (path) => incoming.get(path) && isBlocked(folder, path, incoming),
  );
  const conflicts = [...new Set([...merged.conflicts, ...blocked.map(fromRaw)])];
  if (conflicts.length > 0 && onConflict === 'stop') return { conflicts };

  for (const path of blocked) incoming.delete(path);
  const originals = workTree.read([...incoming.keys()]);
  try {
    write(folder, incoming);
  } catch (error) {
    write(folder, originals);
    throw new MusterError(`The change could not be written, so none of it was: ${messageOf(error)}`);
  }
  return { conflicts };
}

async function incomingItems(workTree: WorkTree, ours: string, merged: string): Promise<Items> {
  const found = (await differences(workTree.git, ours, merged)).filter(({ mode }) => mode !== SUBMODULE_MODE);
  const pathsBut = (left: string): RawPath[] =>
    found.filter(({ status }) => status !== left).map(({ path }) => path);
  const [before, after] = await Promise.all([
    checkedOut(workTree, ours, pathsBut('added')),
    checkedOut(workTree, merged, pathsBut('deleted')),
  ]);
  return new Map(
    found.map(({ path }) => [
      path,
      withOwnEndings(after.get(path), before.get(path), workTree.folder.get(path)),
    ]),
  );
}

function checkedOut(workTree: WorkTree, tree: string, paths: RawPath[]): Promise<Items> {
  return workTree.withStaging(async (git, staging) => {
    await git.run(['read-tree', tree]);
    await git.run(['checkout-index', '-z', '--stdin'], { input: joinRecords(paths) });
    return new Map(paths.map((path) => [path, staging.get(path)]));
  });
}

/** Where git normalises line endings, a file on disk may not have those that a checkout would give it. */
function withOwnEndings(item?: Item, expected?: Item, actual?: Item): Item | undefined {
  const [content, checkout, onDisk] = [item, expected, actual].map((each) =>
    each && 'content' in each ? each.content.toString('latin1') : undefined,
  );
  if (!item || content === undefined || checkout === undefined || onDisk === undefined) return item;
  const ending = onDisk.includes('\r\n') ? '\r\n' : '\n';
  if (checkout === onDisk || checkout.replace(/\r?\n/g, ending) !== onDisk) return item;
  return { ...item, content: Buffer.from(content.replace(/\r?\n/g, ending), 'latin1') };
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
function write(folder: Folder, items: Items): void {
  const ordered = [...items].sort(
    ([, first], [, second]) => Number(Boolean(first)) - Number(Boolean(second)),
  );
  for (const [path, item] of ordered) {
    if (isDeepStrictEqual(folder.get(path), item)) continue;
    if (item) folder.put(path, item);
    else folder.remove(path);
  }
}
