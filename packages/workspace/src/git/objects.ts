import { MusterError } from '@muster/events';
import { isWithin } from '../raw-path.ts';
import type { Git } from './git.ts';
import { type GitObject, ObjectReader } from './object-reader.ts';

const REMEMBER_MS = 30_000;

/** Both are keyed by git folder. */
const readers = new Map<string, ObjectReader>();
const results = new Map<string, Promise<unknown>>();

export function findObject(git: Git, name: string): Promise<GitObject | undefined> {
  return readerOf(git).ask('info', name);
}

export async function readObject(git: Git, name: string): Promise<GitObject> {
  const found = await readerOf(git).ask('contents', name);
  if (!found) throw new MusterError(`Git has no object ${name}. Fetch it, or start a new run.`);
  return found;
}

export async function hasCommit(git: Git, commit: string): Promise<boolean> {
  return (await findObject(git, `${commit}^{commit}`)) !== undefined;
}

export async function requireCommit(git: Git, commit: string): Promise<void> {
  if (await hasCommit(git, commit)) return;
  throw new MusterError(`Commit ${commit} is not in this repository. Fetch it, or start a new run.`);
}

/** For work whose `inputs` are ids, and so never change. A run, its proof and its publisher all ask for the same. */
export function remembered<Result>(git: Git, inputs: string[], work: () => Promise<Result>): Promise<Result> {
  const key = [git.directory, ...inputs].join('/');
  const known = results.get(key) as Promise<Result> | undefined;
  if (known) return known;
  const result = work();
  results.set(key, result);
  const forget = (): boolean => results.delete(key);
  result.then(() => setTimeout(forget, REMEMBER_MS).unref(), forget);
  return result;
}

/** For a folder that has been removed. */
export function forgetObjects(folder: string): void {
  for (const [directory, reader] of readers) if (isWithin(directory, folder)) reader.end();
  for (const key of results.keys()) if (isWithin(key, folder)) results.delete(key);
}

function readerOf(git: Git): ObjectReader {
  const { directory } = git;
  return readers.getOrInsertComputed(directory, () => {
    const reader = new ObjectReader(git.start(['cat-file', '--batch-command']), () => {
      if (readers.get(directory) === reader) readers.delete(directory);
    });
    return reader;
  });
}
