import type { Environment } from '@muster/engine';
import { MusterError } from '@muster/events';
import { setIn, withCredentials } from './credentials.ts';
import { requireDatabaseFor, type Role, serve } from './serve.ts';

const APP_VARIABLES = ['APP_ID', 'PRIVATE_KEY', 'PRIVATE_KEY_PATH', 'WEBHOOK_SECRET'];

export interface StartOptions {
  role?: Role;
  /** Speaks to whoever started the server, apart from its log. */
  tell: (line: string) => void;
}

export interface Started {
  close(): Promise<void>;
}

/** Serves the App or, when there is no trace of one, the page that creates it. */
export async function start(given: Environment, options: StartOptions): Promise<Started> {
  const env = withCredentials(given);
  if (Object.keys(setIn(env, APP_VARIABLES)).length > 0) return serve(env, options.role);

  requireDatabaseFor(options.role, env);
  if (options.role === 'worker') {
    throw new MusterError(
      'There is no App yet. Set one up with `muster serve --role web`, then copy credentials.json and muster.yml from its MUSTER_HOME to this one.',
    );
  }
  return (await import('./setup/guide.ts')).guide(env, options);
}
