import { type Change, type ChangedFile, MusterError } from '@muster/events';
import { fromRaw, joinRecords, type RawPath, splitRecords } from '../raw-path.ts';
import type { TreeEdit } from '../repository.ts';
import type { Git } from './git.ts';

interface Entry {
  path: RawPath;
  mode: TreeEdit['mode'];
  sha: string;
}

interface SizedEntry extends Entry {
  bytes: number;
}

/** How a path ends up. A deletion has the mode and the object that it had before. */
interface Difference extends Entry {
  status: ChangedFile['status'];
}

export const submoduleMode = '160000';

const statuses: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted' };
const diffTree = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

export async function listTree(git: Git, tree: string): Promise<Entry[]> {
  return parseEntries(await git.run(['ls-tree', '-r', '-z', '--end-of-options', tree]));
}

export async function submodulesIn(git: Git, tree: string): Promise<RawPath[]> {
  const entries = await listTree(git, tree);
  return entries.filter(({ mode }) => mode === submoduleMode).map(({ path }) => path);
}

/** Slower than `listTree`, because git opens each object. No paths means all. */
export async function sizeTree(git: Git, tree: string, paths: string[] = []): Promise<SizedEntry[]> {
  return parseEntries(await git.run(['ls-tree', '-r', '-z', '--long', '--end-of-options', tree, ...paths]));
}

export async function readBlobs(git: Git, shas: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (shas.length === 0) return blobs;
  const output = await git.run(['cat-file', '--batch=%(objectsize)'], { input: `${shas.join('\n')}\n` });
  let offset = 0;
  for (const sha of shas) {
    const start = output.indexOf('\n', offset) + 1;
    const end = start + Number(output.toString('latin1', offset, start));
    blobs.set(sha, output.subarray(start, end));
    offset = end + 1;
  }
  return blobs;
}

export async function differences(git: Git, from: string, to: string): Promise<Difference[]> {
  return parseDifferences(splitRecords(await git.run([...diffTree, '-z', '--end-of-options', from, to])));
}

export async function changeBetween(git: Git, base: string, tree: string): Promise<Change> {
  const [summary, patch] = await Promise.all([
    git.run([...diffTree, '-z', '--raw', '--numstat', '--end-of-options', base, tree]),
    git.run([...diffTree, '--patch', '--binary', '--end-of-options', base, tree]),
  ]);
  // Each file has two raw records, and after all of those one with its counts.
  const records = splitRecords(summary);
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
  return git.withIndex(async (indexed) => {
    await indexed.run(['read-tree', change.base]);
    const input = Buffer.from(change.patch, 'base64');
    await indexed.run(['apply', '--cached', '--allow-empty', '--whitespace=nowarn'], { input });
    return indexed.text(['write-tree']);
  });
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

export async function requireCommit(git: Git, commit: string): Promise<void> {
  if (await git.has(commit)) return;
  throw new MusterError(`Commit ${commit} is not in this repository. Fetch it, or start a new run.`);
}

function parseDifferences(records: string[]): Difference[] {
  const parsed: Difference[] = [];
  for (let index = 0; index < records.length; index += 2) {
    const [header = '', path = ''] = records.slice(index, index + 2);
    const [oldMode = '', mode = '', oldSha = '', sha = '', letter = ''] = header.slice(1).split(' ');
    const status = statuses[letter] ?? 'modified';
    const gone = status === 'deleted';
    parsed.push({ path, status, mode: modeOf(gone ? oldMode : mode), sha: gone ? oldSha : sha });
  }
  return parsed;
}

function parseEntries(output: Buffer): SizedEntry[] {
  return splitRecords(output).map((record) => {
    const tab = record.indexOf('\t');
    const [mode = '', , sha = '', bytes] = record.slice(0, tab).split(/ +/);
    return { path: record.slice(tab + 1), mode: modeOf(mode), sha, bytes: Number(bytes) || 0 };
  });
}

function modeOf(mode: string): Entry['mode'] {
  return mode === '100755' || mode === '120000' || mode === submoduleMode ? mode : '100644';
}
