import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Tree } from '../../packages/workspace/src/setup/installer.ts';

export function memoryTree(files: Record<string, string>): Tree {
  const hash = (text: string) => createHash('sha1').update(text).digest('hex');
  return {
    id: hash(
      JSON.stringify(Object.entries(files).toSorted(([first], [second]) => first.localeCompare(second))),
    ),
    files: Object.keys(files),
    read: async (path) => (path in files ? Buffer.from(files[path]!) : undefined),
    blobId: (path) => (path in files ? hash(files[path]!) : undefined),
    async extract(directory) {
      for (const [path, content] of Object.entries(files)) {
        await mkdir(dirname(join(directory, path)), { recursive: true });
        await writeFile(join(directory, path), content);
      }
    },
  };
}
