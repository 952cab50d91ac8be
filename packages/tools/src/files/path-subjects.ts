import { posix } from 'node:path';
import type { Workspace } from '@muster/workspace';

/** Every name that a rule might know a file by, so that no spelling or link slips past it. */
export async function pathSubjects({ root, files }: Workspace, path: string): Promise<string[]> {
  const relative = posix.relative(root, posix.resolve(root, path)) || '.';
  return [...new Set([relative, await files.resolve(path)])];
}
