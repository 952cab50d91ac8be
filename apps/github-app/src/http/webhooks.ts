import { createWebMiddleware } from '@octokit/webhooks';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Probot } from 'probot';
import type { Metrics } from '../metrics.ts';

/** GitHub sends nothing larger. */
const LARGEST_BODY = 25 * 1024 * 1024;

/** Probot's webhooks, answered with 2xx only once they are stored. */
export function webhookRoutes(probot: Probot, metrics: Metrics): Hono {
  const path = probot.webhookPath;
  const verifyAndStore = createWebMiddleware(probot.webhooks, { path, log: probot.log });

  return new Hono().post(path, bodyLimit({ maxSize: LARGEST_BODY }), async (context) => {
    const answered = metrics.webhooks.startTimer();
    const reply: Response = await verifyAndStore(context.req.raw);
    // The middleware answers 202 when it tires of waiting, and catching up would take that for stored.
    const answer = reply.status === 202 ? context.text('The database did not answer in time.\n', 503) : reply;
    answered({ status: answer.status });
    return answer;
  });
}
