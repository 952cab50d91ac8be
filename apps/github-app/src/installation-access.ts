import { type Access, type Client, statusOf } from '@muster/github';
import { LRUCache } from 'lru-cache';
import type { ProbotOctokit } from 'probot';
import { MusterOctokit } from './octokit.ts';

/** They last an hour. This leaves a long fetch time to finish. */
const TOKEN_LIFE_MS = 45 * 60 * 1000;
const MOST_INSTALLATIONS = 10_000;

/** Probot hands a token to git only by asking github.com, whichever server is set, so tokens are kept here. */
export function installationAccess(asApp: ProbotOctokit, baseUrl: string): Access {
  const tokens = new LRUCache<number, string>({
    max: MOST_INSTALLATIONS,
    ttl: TOKEN_LIFE_MS,
    async fetchMethod(installation_id) {
      return (await asApp.rest.apps.createInstallationAccessToken({ installation_id })).data.token;
    },
  });
  const clients = new LRUCache<number, Client>({ max: MOST_INSTALLATIONS, memoMethod: clientFor });

  function clientFor(installation: number): Client {
    const octokit = new MusterOctokit({ baseUrl, authStrategy: undefined });
    octokit.hook.wrap('request', async (request, options) => {
      const send = async (forceRefresh: boolean): Promise<Awaited<ReturnType<typeof request>>> => {
        options.headers.authorization = `token ${await tokens.forceFetch(installation, { forceRefresh })}`;
        return request(options);
      };
      // A token can die early. A request refused for that has done nothing, so it can be sent again.
      return send(false).catch((error: unknown) =>
        statusOf(error) === 401 ? send(true) : Promise.reject(error),
      );
    });
    return octokit;
  }

  return {
    client: (installation) => clients.memo(installation),
    token: (installation) => tokens.forceFetch(installation),
  };
}
