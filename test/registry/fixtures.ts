import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import type { AddressInfo, Server } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Enclosure, removeFolder, type Sandbox } from '@muster/sandbox';
import { onTestFinished } from 'vitest';

/** A folder that goes when the test ends. Files that start with `#!` can be run. */
export function folderWith(files: Record<string, string> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-test-')));
  onTestFinished(() => removeFolder(folder));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

/** Gives the loopback port that the server has until the test ends. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

export async function openShell(sandbox: Sandbox, given: Partial<Enclosure> = {}) {
  const defaults = { directory: folderWith(), root: '/workspace', scratch: folderWith() };
  const enclosure = { ...defaults, layers: [], readOnly: [], env: {}, ...given };
  const session = await sandbox.open(enclosure);
  onTestFinished(() => session.close());

  async function run(script: string, timeoutMs = 50_000) {
    const result = await session.run({ script, timeoutMs });
    return { ...result, output: readFileSync(result.outputFile, 'utf8').trim() };
  }
  return { ...enclosure, session, run, print: async (script: string) => (await run(script)).output };
}
