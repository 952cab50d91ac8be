import { messageOf } from '@muster/events';
import {
  type Access,
  type Client,
  confirmJob,
  isRefusal,
  LockedOut,
  rateLimitWaitMs,
  statusOf,
} from '@muster/github';
import { LRUCache } from 'lru-cache';
import type { ProbotOctokit } from 'probot';
import { MusterOctokit } from './octokit.ts';

/** They last an hour. */
const TOKEN_LIFE_MS = 50 * 60 * 1000;
const MOST_INSTALLATIONS = 10_000;

/** Probot hands a token to git only by asking github.com, whichever server is set, so tokens are kept here. */
export function installationAccess({ rest: { apps } }: ProbotOctokit, baseUrl: string): Access {
  const tokens = new LRUCache<number, string>({
    max: MOST_INSTALLATIONS,
    ttl: TOKEN_LIFE_MS,
    async fetchMethod(installation_id) {
      return (await apps.createInstallationAccessToken({ installation_id }).catch(lockedOut)).data.token;
    },
  });
  const clients = new LRUCache<number, Client>({ max: MOST_INSTALLATIONS, memoMethod: clientFor });

  function clientFor(installation: number): Client {
    const octokit = new MusterOctokit({ baseUrl, authStrategy: undefined });
    octokit.hook.wrap('request', async (request, options) => {
      const send = async (forceRefresh: boolean): Promise<Awaited<ReturnType<typeof request>>> => {
        options.headers.authorization = `token ${await tokens.forceFetch(installation, { forceRefresh })}`;
        // Last of all, so that nothing can be waited for between this and the write.
        if (options.method !== 'GET') await confirmJob();
        return request(options);
      };
      // A token can die early. A request refused for that has done nothing, so it can be sent again.
      return send(false).catch((error: unknown) => (isDeadToken(error) ? send(true) : Promise.reject(error)));
    });
    pauseWhenLimited(octokit);
    return octokit;
  }

  return {
    client: (installation) => clients.memo(installation),
    async token({ installation, id }) {
      const scope = { repository_ids: [id], permissions: { contents: 'read' as const } };
      try {
        return (await apps.createInstallationAccessToken({ installation_id: installation, ...scope })).data
          .token;
      } catch (error) {
        // An owner's public .github repository need not be one that the App is installed on.
        return statusOf(error) === 422 ? undefined : lockedOut(error);
      }
    },
  };
}

/** Once GitHub has limited a read, calls are refused here until the limit lifts. The outbox does this for writes. */
function pauseWhenLimited(octokit: ProbotOctokit): void {
  let pausedUntil = 0;
  octokit.hook.wrap('request', async (request, options) => {
    const leftMs = pausedUntil - Date.now();
    if (leftMs > 0) {
      const response = { headers: { 'retry-after': leftMs / 1000 } };
      throw Object.assign(new Error('GitHub’s rate limit has not lifted yet.'), { status: 429, response });
    }
    try {
      return await request(options);
    } catch (error) {
      const waitMs = rateLimitWaitMs(error);
      if (waitMs && options.method === 'GET') pausedUntil = Date.now() + waitMs;
      throw error;
    }
  });
}

function isDeadToken(error: unknown): boolean {
  return statusOf(error) === 401 || (statusOf(error) === 403 && /suspended/i.test(messageOf(error)));
}

function lockedOut(error: unknown): never {
  throw isRefusal(error) ? new LockedOut(error.message) : error;
}
