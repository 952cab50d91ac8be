import { hash } from 'node:crypto';
import type { Change, ChangedFile } from '@muster/events';
import { fromRaw, joinRecords, splitRecords } from '../raw-path.ts';
import type { Git } from './git.ts';
import { type Entry, modeOf } from './listing.ts';
import { remembered, requireCommit } from './objects.ts';

/** How a path ends up. A deletion has the mode and the object that it had before. */
interface Difference extends Entry {
  status: ChangedFile['status'];
}

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted' };
const DIFF_TREE_COMMAND = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

export async function differences(git: Git, from: string, to: string): Promise<Difference[]> {
  return parseDifferences(
    splitRecords(await git.run([...DIFF_TREE_COMMAND, '-z', '--end-of-options', from, to])),
  );
}

export async function changeBetween(git: Git, base: string, tree: string): Promise<Change> {
  const formats = ['-z', '--raw', '--numstat', '--patch', '--binary'];
  const output = await git.run([...DIFF_TREE_COMMAND, ...formats, '--end-of-options', base, tree]);
  // Each file has two raw records, and after all of those one with its counts. An empty one comes before the patch.
  const summaryEnd = output.indexOf('\0\0') + 1;
  const patch = output.subarray(summaryEnd + 1);
  const records = splitRecords(output.subarray(0, summaryEnd));
  const counts = records.splice((records.length / 3) * 2);
  const files = parseDifferences(records).map(({ path, status }, index) => {
    const [added, removed] = (counts[index] ?? '').split('\t');
    const binary = added === '-';
    return { path: fromRaw(path), status, added: Number(added) || 0, removed: Number(removed) || 0, binary };
  });
  return { base, patch: patch.toString('base64'), files };
}

export async function treeOf(git: Git, change: Change): Promise<string> {
  await requireCommit(git, change.base);
  const apply = async (indexed: Git): Promise<string> => {
    await indexed.run(['read-tree', change.base]);
    const input = Buffer.from(change.patch, 'base64');
    await indexed.run(['apply', '--cached', '--allow-empty', '--whitespace=nowarn'], { input });
    return indexed.text(['write-tree']);
  };
  return remembered(git, ['tree', change.base, hash('sha256', change.patch)], () => git.withIndex(apply));
}

export async function editTree(git: Git, base: string, edits: Difference[]): Promise<string> {
  const records = edits.map(
    ({ status, mode, sha, path }) => `${status === 'deleted' ? 0 : mode} ${sha}\t${path}`,
  );
  return git.withIndex(async (indexed) => {
    await indexed.run(['read-tree', base]);
    await indexed.run(['update-index', '-z', '--index-info'], { input: joinRecords(records) });
    return indexed.text(['write-tree']);
  });
}

function parseDifferences(records: string[]): Difference[] {
  const parsed: Difference[] = [];
  for (let index = 0; index < records.length; index += 2) {
    const [header = '', path = ''] = records.slice(index, index + 2);
    const [oldMode = '', mode = '', oldSha = '', sha = '', letter = ''] = header.slice(1).split(' ');
    const status = STATUSES[letter] ?? 'modified';
    const gone = status === 'deleted';
    parsed.push({ path, status, mode: modeOf(gone ? oldMode : mode), sha: gone ? oldSha : sha });
  }
  return parsed;
}
