import { constants } from 'node:fs';
import { MusterError } from '@muster/events';
import { find } from './find.ts';
import type { Folder } from './folder.ts';

const NAMES_THAT_GIT_OPENS = [
  '.gitignore',
  '.gitattributes',
  '.gitmodules',
  'HEAD',
  'commondir',
  'packed-refs',
  'config',
];
const PATIENCE_MS = 1000;
const LIMIT_SECONDS = 120;

/** Runs a program that walks a folder. Should it wait on a FIFO with one of git's names, it is sent an empty file. */
export async function despiteFifos<Result>(
  folder: Folder,
  walk: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  using _timer = setInterval(() => void releaseReaders(folder), PATIENCE_MS);
  try {
    return await walk(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new MusterError(
      `Reading the workspace took over ${LIMIT_SECONDS} s. Remove any FIFOs and huge folders.`,
    );
  }
}

async function releaseReaders(folder: Folder): Promise<void> {
  const names = NAMES_THAT_GIT_OPENS.flatMap((name) => ['-o', '-name', name]).slice(1);
  for (const path of await find(folder.path, ['-type', 'p', '(', ...names, ')']).catch(() => [])) {
    try {
      folder.withFile(path, constants.O_WRONLY, () => {});
    } catch {
      // Nothing was waiting on this one.
    }
  }
}
