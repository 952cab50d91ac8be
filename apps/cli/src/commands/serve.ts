import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type Role, start } from '@muster/github-app';
import { print } from '../terminal.ts';

export async function serveUntilStopped({ role }: { role?: Role }): Promise<void> {
  if (existsSync('.env')) process.loadEnvFile();
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const stopping = new AbortController();
  void stopped.then(() => stopping.abort());
  const app = await start(process.env, { role, tell: print, signal: stopping.signal });
  await stopped;
  await app.close();
}
