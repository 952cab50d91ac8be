import { messageOf, MusterError } from '@muster/events';
import { type App, type Client, statusOf } from '@muster/github';
import type { Probot } from 'probot';
import { z } from 'zod';

const tokenSchema = z.object({ token: z.string() });

/** Learns the App's name from GitHub, which also shows at once whether its id and key are right. */
export async function connect(probot: Probot): Promise<App> {
  const asApp = await probot.auth();
  const { data } = await asApp.rest.apps.getAuthenticated().catch((error: unknown) => {
    const next =
      statusOf(error) === 401 || statusOf(error) === 404 ? 'Check APP_ID and the private key.' : 'Try again.';
    throw new MusterError(`GitHub did not accept the App: ${messageOf(error)}. ${next}`);
  });

  async function token(installationId: number, refresh: boolean = false): Promise<string> {
    return tokenSchema.parse(await asApp.auth({ type: 'installation', installationId, refresh })).token;
  }

  async function connectTo(installation: number): Promise<Client> {
    const octokit = await probot.auth(installation);
    octokit.hook.wrap('request', async (request, options) => {
      try {
        return await request(options);
      } catch (error) {
        // A token can die before its hour is up. A request refused for that has done nothing, so it can be sent again.
        if (statusOf(error) !== 401) throw error;
        await token(installation, true);
        return request(options);
      }
    });
    return octokit;
  }

  const clients = new Map<number, Promise<Client>>();
  return {
    slug: z.object({ slug: z.string() }).parse(data).slug,
    log: probot.log,
    token,
    client(installation) {
      const client = clients.get(installation) ?? connectTo(installation);
      clients.set(installation, client);
      return client;
    },
  };
}
