import { execFileSync } from 'node:child_process';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { folderWith } from '../registry/fixtures.ts';

/**
 * A script that fails and passes in turn. Every run has a fresh sandbox, so its luck comes from outside:
 * a pipe in a folder that the sandbox shows because it looks like a toolchain.
 */
export async function flakyScript(complaint: string) {
  const luck = join(folderWith({ 'bin/tool': '', 'include/node/node.h': '' }), 'bin/luck');
  execFileSync('mkfifo', [luck]);
  const pipe = await open(luck, 'r+');
  onTestFinished(() => pipe.close());
  await pipe.write('no\nyes\n'.repeat(50));
  return {
    script: `read lucky <${luck}; [ $lucky = yes ] || { echo "${complaint}"; exit 1; }`,
    /** For the server. */
    env: { PATH: `${dirname(luck)}:${process.env.PATH}` },
  };
}
