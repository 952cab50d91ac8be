import { MusterError } from '@muster/events';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { Session } from './api.ts';
import type { Backend, Visit } from './backend.ts';
import { refusal } from './refusals.ts';
import { agentRoutes } from './routes/agents.ts';
import { assetRoutes } from './routes/assets.ts';
import { controlRoutes } from './routes/controls.ts';
import { eventRoutes } from './routes/events.ts';
import { runRoutes } from './routes/runs.ts';
import { settingRoutes } from './routes/settings.ts';
import { spendRoutes } from './routes/spend.ts';

export const BASE = '/dashboard';

/** Room for the largest agent file, however JSON spells it. */
const LARGEST_BODY = 2 * 1024 * 1024;

const ONLY_OUR_OWN = {
  defaultSrc: ["'self'"],
  baseUri: ["'none'"],
  objectSrc: ["'none'"],
  frameAncestors: ["'none'"],
};

export function createDashboard(backend: Backend): Hono {
  const dashboard = new Hono().onError((error, context) => {
    if (error instanceof HTTPException) return context.json({ message: error.message }, error.status);
    if (error instanceof MusterError) return context.json({ message: error.message }, 422);
    backend.log(error);
    return context.json({ message: 'Muster met a fault. Try again; its log has the cause.' }, 500);
  });

  dashboard.use(secureHeaders({ contentSecurityPolicy: ONLY_OUR_OWN, strictTransportSecurity: false }));
  // A browser names the origin of every POST, and no page can name another's.
  dashboard.post('*', async (context, next) => {
    const origin = context.req.header('origin');
    if (!origin || origin !== backend.origin(context))
      throw refusal(403, 'This request did not come from the dashboard’s own address.');
    await next();
  });
  dashboard.route('/auth', backend.auth).route('/api', apiRoutes(backend)).route('/', assetRoutes());

  return new Hono().get('/', (context) => context.redirect(`${BASE}/`)).route(BASE, dashboard);
}

function apiRoutes(backend: Backend): Hono<Visit> {
  const routes = new Hono<Visit>();
  routes.use(async (context, next) => {
    context.header('cache-control', 'no-store');
    const visitor = await backend.admit(context);
    if ('gate' in visitor) return context.json(visitor, 401);
    context.set('visitor', visitor);
    return next();
  });
  routes.use(
    bodyLimit({
      maxSize: LARGEST_BODY,
      onError: () => Promise.reject(refusal(413, 'That is too large. A file may be 256 KB at most.')),
    }),
  );

  routes.get('/session', (context) => {
    const { login, projects } = context.var.visitor;
    return context.json({ login, projects, isLocal: backend.isLocal } satisfies Session);
  });
  for (const more of [runRoutes, controlRoutes, eventRoutes, spendRoutes, settingRoutes, agentRoutes])
    routes.route('/', more(backend));
  return routes.all('*', () => Promise.reject(refusal(404, 'The dashboard has no such route.')));
}
