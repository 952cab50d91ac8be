import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { type Environment, localHost, openEngine, projectRoot, readOperator } from '@muster/engine';
import { type Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { timingSafeEqual } from 'hono/utils/buffer';
import { BASE, createDashboard } from '../create-dashboard.ts';
import { findCheckouts } from './checkouts.ts';
import { localVisitor } from './local-visitor.ts';
import { startRetries } from './retries.ts';

export interface LocalDashboard {
  /** To be served on loopback. */
  routes: Hono;
  /** The path that lets a browser in. It holds the token. */
  entrance: string;
  /** Ends the event streams, and stops any run that was retried from here. */
  hangUp(): Promise<void>;
  close(): Promise<void>;
}

/** The runs of every checkout that shares this `MUSTER_HOME`. */
export async function localDashboard(directory: string, env: Environment): Promise<LocalDashboard> {
  const engine = await openEngine({ operator: await readOperator(env) });
  // This process is no worker: a run belongs to the command that started it, which hears of a control through the log.
  const lifecycle = engine.lifecycle(localHost(new Map()));
  const closing = new AbortController();
  const retries = startRetries(env, closing.signal);
  const here = realpathSync(projectRoot(directory));
  const checkouts = findCheckouts(engine, lifecycle, here);
  const token = randomBytes(24).toString('base64url');

  const auth = new Hono().get('/token/:token', async (context) => {
    if (await timingSafeEqual(context.req.param('token'), token))
      setCookie(context, cookieName(context), token, { httpOnly: true, sameSite: 'Strict', path: BASE });
    return context.redirect(`${BASE}/`);
  });

  return {
    routes: createDashboard({
      engine,
      lifecycle,
      auth,
      isLocal: true,
      origin: (context) => new URL(context.req.url).origin,
      async admit(context) {
        const isOurs = await timingSafeEqual(getCookie(context, cookieName(context)) ?? '', token);
        return isOurs
          ? localVisitor({ engine, lifecycle, retries, here, checkouts: await checkouts() })
          : { gate: 'token' };
      },
      closing: closing.signal,
      log: console.error,
    }),
    entrance: `${BASE}/auth/token/${token}`,
    async hangUp() {
      closing.abort();
      await retries.ended();
    },
    close: () => engine.store.close(),
  };
}

/** Cookies ignore ports, and two dashboards may be open at once. */
function cookieName(context: Context): string {
  return `muster_token_${new URL(context.req.url).port}`;
}
