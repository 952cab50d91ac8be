import { messageOf, MusterError } from '@muster/events';
import { type App, statusOf } from '@muster/github';
import type { Probot } from 'probot';
import { z } from 'zod';
import { installationAccess } from './installation-access.ts';
import type { ServerOptions } from './server-options.ts';

/** An enterprise can own an App too, and has no login. */
const appSchema = z.object({ slug: z.string(), owner: z.object({ login: z.string().optional() }).nullish() });

/** Learns the App's name from GitHub, which also shows at once whether its id and key are right. */
export async function connect(probot: Probot, options: ServerOptions): Promise<App> {
  const asApp = await probot.auth();
  const { data } = await asApp.rest.apps.getAuthenticated().catch((error: unknown) => {
    const isRejected = statusOf(error) === 401 || statusOf(error) === 404;
    throw new MusterError(
      `GitHub did not accept the App: ${messageOf(error)}. ${isRejected ? 'Check APP_ID and the private key.' : 'Try again.'}`,
    );
  });
  const { slug, owner } = appSchema.parse(data);
  return {
    slug,
    owner: owner?.login,
    dashboardUrl: options.PUBLIC_URL && `${options.PUBLIC_URL}/dashboard`,
    itself: asApp,
    isRelayed: options.WEBHOOK_PROXY_URL !== undefined,
    log: probot.log,
    ...installationAccess(asApp, options.baseUrl),
  };
}
