import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { serve } from '@muster/github-app';

export async function serveUntilStopped(): Promise<void> {
  if (existsSync('.env')) process.loadEnvFile();
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const app = await serve(process.env);
  await stopped;
  await app.close();
}
