import type { Engine } from '@muster/engine';
import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
import { HTTPException } from 'hono/http-exception';
import { timeout } from 'hono/timeout';
import type { Metrics } from '../metrics.ts';

const PATIENCE_MS = 3000;

/** What a load balancer, a supervisor and Prometheus ask of a process. */
export function probeRoutes({ store }: Engine, metrics: Metrics, metricsToken: string | undefined): Hono {
  const routes = new Hono();
  const unready = (): HTTPException => new HTTPException(503, { message: 'The database is out of reach.\n' });

  routes.get('/healthz', (context) => context.text('ok\n'));
  routes.get('/readyz', timeout(PATIENCE_MS, unready), async (context) => {
    await store.runs.list({ limit: 1 }).catch(() => Promise.reject(unready()));
    return context.text('ok\n');
  });

  if (metricsToken) routes.use('/metrics', bearerAuth({ token: metricsToken }));
  routes.get('/metrics', async (context) =>
    context.text(await metrics.registry.metrics(), 200, { 'content-type': metrics.registry.contentType }),
  );
  return routes;
}
