import { constants, readSync } from 'node:fs';
import { posix } from 'node:path';
import type { Folder } from '../folder/folder.ts';
import { isWithin, type RawPath } from '../raw-path.ts';

/** A tool leaves one of these at the top of a folder that is all its own, whatever that is called. */
const MARKS_ITS_FOLDER = /\/(?:CMakeCache\.txt|\.ninja_log|pyvenv\.cfg|CACHEDIR\.TAG)$/;
const BY_PRODUCT =
  /\.(?:o|o\.d|gcda|gcno|class|pyc)$|(?:^|\/)(?:CMakeFiles\/|CMakeCache\.txt$|cmake_install\.cmake$|CTestTestfile\.cmake$)/;
/** How ELF, Mach-O and static libraries begin. */
const COMPILED = new Set(['7f454c46', 'cffaedfe', '213c6172']);

/** Which of a folder's new files came from a compiler or a build tool. */
export function buildOutputAmong(folder: Folder, untracked: RawPath[]): Set<RawPath> {
  const trees = untracked.filter((path) => MARKS_ITS_FOLDER.test(path)).map((path) => posix.dirname(path));
  return new Set(
    untracked.filter(
      (path) =>
        BY_PRODUCT.test(path) || trees.some((tree) => isWithin(path, tree)) || isCompiled(folder, path),
    ),
  );
}

function isCompiled(folder: Folder, path: RawPath): boolean {
  if (!folder.stat(path)?.isFile()) return false;
  const start = Buffer.alloc(4);
  folder.withFile(path, constants.O_RDONLY, (file) => readSync(file, start));
  return COMPILED.has(start.toString('hex'));
}
