import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '@muster/engine';
import { credentialsPath, setIn, withCredentials } from './credentials.ts';
import { requireDatabaseFor, type Role, serve } from './serve.ts';

const APP_VARIABLES = ['APP_ID', 'PRIVATE_KEY', 'PRIVATE_KEY_PATH', 'WEBHOOK_SECRET'];
const LOOK_EVERY_MS = 250;

export interface StartOptions {
  role?: Role;
  /** Speaks to whoever started the server, apart from its log. */
  tell: (line: string) => void;
  /** Ends a worker's wait for set-up. */
  signal?: AbortSignal;
}

export interface Started {
  close(): Promise<void>;
}

/** Serves the App or, when there is no trace of one, the page that creates it. */
export async function start(given: Environment, options: StartOptions): Promise<Started> {
  const env = withCredentials(given);
  if (namesAnApp(env)) return serve(env, options.role);

  requireDatabaseFor(options.role, env);
  if (options.role === 'worker') return workOnceSetUp(given, options);
  return (await import('./setup/guide.ts')).guide(env, options);
}

/** Workers are often started together with the process that shows the page. */
async function workOnceSetUp(given: Environment, { tell, signal }: StartOptions): Promise<Started> {
  tell(
    `There is no App yet. Waiting for \`muster serve --role web\` to save one in ${credentialsPath(given)}.`,
  );
  tell('If that runs on another machine, copy its muster.yml here, and then that file.');
  while (!namesAnApp(withCredentials(given))) {
    if (signal?.aborted) return { close: async () => {} };
    await sleep(LOOK_EVERY_MS);
  }
  return serve(withCredentials(given), 'worker');
}

function namesAnApp(env: Environment): boolean {
  return Object.keys(setIn(env, APP_VARIABLES)).length > 0;
}
