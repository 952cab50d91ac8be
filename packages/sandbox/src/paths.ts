import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { lstat, mkdir } from 'node:fs/promises';
import { delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** For the host's paths, however they are spelt. True for the folder itself too. */
export function contains(folder: string, path: string): boolean {
  return relative(folder, path).split(sep)[0] !== '..';
}

export function childrenOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Relative entries are dropped, since they would name whichever project is the working folder. */
export function searchPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder) && existsSync(folder));
}

export function findProgram(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Makes the folders above `path` in a checkout. False when the path leaves the checkout or meets a link,
 * which a repository could aim anywhere on the host.
 */
export async function makeWayFor(directory: string, path: string): Promise<boolean> {
  const target = resolve(directory, path);
  if (!contains(directory, target)) return false;

  let current = resolve(directory);
  for (const name of relative(directory, target).split(sep)) {
    current = join(current, name);
    const found = await lstat(current).catch(() => undefined);
    if (current === target) return !found?.isSymbolicLink();
    if (!found) await mkdir(current);
    else if (!found.isDirectory()) return false;
  }
  return true;
}
