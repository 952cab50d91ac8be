import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type Role, serve } from '@muster/github-app';

export async function serveUntilStopped({ role }: { role?: Role }): Promise<void> {
  if (existsSync('.env')) process.loadEnvFile();
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const app = await serve(process.env, role);
  await stopped;
  await app.close();
}
