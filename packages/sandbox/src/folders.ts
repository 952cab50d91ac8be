import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);
const SYSTEM = { env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' } };

/** Copies a file or a folder unless the target is there. Links stay links, and times are kept for build tools. */
export async function copyOnce(source: string, target: string): Promise<void> {
  if (!existsSync(target)) await run('cp', ['-RPp', source, target], SYSTEM);
}

/** A new folder for commands to write in. Node's own `mkdtempDisposable` could not always remove it. */
export async function temporaryFolder(purpose: string): Promise<AsyncDisposable & { path: string }> {
  const path = await mkdtemp(join(tmpdir(), `muster-${purpose}-`));
  return { path, [Symbol.asyncDispose]: () => removeFolder(path) };
}

/** Removes a folder that commands wrote in. Overlays and Go's module cache leave folders that forbid it. */
export async function removeFolder(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch {
    // find follows no link. It fails if a file goes while it looks, so the second removal is the judge.
    const unlock = [folder, '-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';'];
    await run('find', unlock, SYSTEM).catch(() => undefined);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
