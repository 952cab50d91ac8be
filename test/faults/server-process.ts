import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Role } from '@muster/github-app';

const ROOT = join(import.meta.dirname, '../..');
const MAIN = process.env.SERVER_MAIN ?? join(ROOT, 'apps/cli/src/main.ts');

export type ServerProcess = ReturnType<typeof spawnServer>;

/** `muster serve` in a process of its own. */
export function spawnServer(home: string, env: Record<string, string | undefined>, role?: Role) {
  const args = [MAIN, 'serve', ...(role ? ['--role', role] : [])];
  const child = spawn(process.execPath, args, {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      NODE_COMPILE_CACHE: join(ROOT, 'node_modules/.cache/servers'),
      MUSTER_HOME: home,
      HOST: '127.0.0.1',
      PORT: '0',
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'close').then(([code]) => code as number | null);
  const ready = Promise.withResolvers<void>();

  async function end(signal: NodeJS.Signals) {
    server.isUp = false;
    child.kill(signal);
    return exited;
  }

  const server = {
    role,
    /** Started, and not told to end. */
    isUp: false,
    url: undefined as string | undefined,
    log: [] as string[],
    ready: ready.promise,
    exited,
    kill: () => end('SIGKILL'),
    terminate: () => end('SIGTERM'),
    pause: () => void child.kill('SIGSTOP'),
    resume: () => void child.kill('SIGCONT'),
  };

  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      server.log.push(line);
      const started = /Muster is (?:working|listening at (http:\/\/[^/]+))/.exec(line);
      if (!started) return;
      Object.assign(server, { isUp: true, url: started[1] });
      ready.resolve();
    });
  }
  void exited.then(() => ready.reject(new Error(`The server did not start:\n${server.log.join('\n')}`)));
  return server;
}
