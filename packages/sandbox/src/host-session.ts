import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, realpath } from 'node:fs/promises';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import type { Places } from './environment.ts';
import { copyOnce } from './folders.ts';
import { makeWayFor } from './paths.ts';
import type { Enclosure } from './sandbox.ts';
import { killQuietly, type Launched, RELAY_OUTPUT } from './supervise.ts';

/** Lays an enclosure out where nothing can be mounted: layers are copied, and the proxy gets a host port. */
export async function layOutOnHost(enclosure: Enclosure): Promise<Places & { release(): Promise<void> }> {
  const home = join(enclosure.scratch, 'home');
  const temporary = join(enclosure.scratch, 'tmp');
  await mkdir(temporary, { recursive: true, mode: 0o700 });
  if (enclosure.home) await copyOnce(enclosure.home, home);
  await mkdir(home, { recursive: true });
  for (const { source, path } of enclosure.layers) {
    if (await makeWayFor(enclosure.directory, path)) {
      await copyOnce(await realpath(source), join(enclosure.directory, path));
    }
  }

  const bridge = enclosure.proxySocket ? await bridgeTo(enclosure.proxySocket) : undefined;
  const proxyPort = (bridge?.address() as AddressInfo | undefined)?.port;
  return { root: enclosure.directory, home, temporary, proxyPort, release: async () => void bridge?.close() };
}

export function launchOnHost(commandLine: string[], cwd: string, env: Record<string, string>): Launched {
  const child = spawn('/bin/bash', ['--norc', '-c', RELAY_OUTPUT, '/bin/cat', ...commandLine], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.once('close', () => killQuietly(child.pid && -child.pid));
  return { child, checks: [] };
}

async function bridgeTo(socket: string): Promise<Server> {
  const server = createServer((client) => pipeline(client, connect(socket), client, () => undefined));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
