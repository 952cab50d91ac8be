import { type Bot, isServed, statusOf, toRepo } from '@muster/github';
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import type { Backend } from '../backend.ts';
import { createDashboard } from '../create-dashboard.ts';
import { githubVisitor, type Writable } from './github-visitor.ts';
import { asPerson, signInWithGitHub, type SignInOptions } from './sign-in.ts';

/** How long someone who loses write access can still look. Whatever they do is checked at once. */
const ACCESS_KEPT_MS = 60_000;

export interface DashboardOptions {
  PUBLIC_URL?: string;
  GITHUB_CLIENT_ID?: string;
  GITHUB_CLIENT_SECRET?: string;
  /** Of the REST API. */
  baseUrl: string;
}

/** The App's dashboard, to be mounted at the root of its server. */
export function githubDashboard(bot: Bot, options: DashboardOptions, closing: AbortSignal): Hono {
  const {
    PUBLIC_URL: publicUrl,
    GITHUB_CLIENT_ID: clientId,
    GITHUB_CLIENT_SECRET: clientSecret,
    baseUrl,
  } = options;
  const missing = (['PUBLIC_URL', 'GITHUB_CLIENT_ID', 'GITHUB_CLIENT_SECRET'] as const).filter(
    (name) => !options[name],
  );
  const door: Door =
    publicUrl && clientId && clientSecret
      ? githubDoor(bot, { publicUrl, clientId, clientSecret, baseUrl })
      : { auth: new Hono(), admit: async () => ({ gate: 'unconfigured', missing }) };

  return createDashboard({
    ...door,
    engine: bot.engine,
    lifecycle: bot.lifecycle,
    isLocal: false,
    origin: () => publicUrl,
    closing,
    log: (err) => bot.app.log.error({ err }, 'A dashboard request failed.'),
  });
}

type Door = Pick<Backend, 'auth' | 'admit'>;

function githubDoor(bot: Bot, options: SignInOptions): Door {
  const access = new LRUCache<string, Writable[]>({
    max: 1000,
    ttl: ACCESS_KEPT_MS,
    fetchMethod: async (token) =>
      (await writableWith(options.baseUrl, token)).filter(({ repo }) => isServed(bot.engine, bot.app, repo)),
  });
  const signIn = signInWithGitHub(options, ({ token }) => access.delete(token));

  return {
    auth: signIn.routes,
    async admit(context) {
      const session = await signIn.sessionOf(context);
      if (!session) return { gate: 'github' };
      try {
        const writable = await access.forceFetch(session.token);
        return githubVisitor(bot, session.login, writable, () => access.delete(session.token));
      } catch (error) {
        if (statusOf(error) === 401) return { gate: 'github' };
        throw error;
      }
    },
  };
}

/** The repositories that have the App, and that this person can push to. */
async function writableWith(baseUrl: string, token: string): Promise<Writable[]> {
  const { paginate, rest } = asPerson(baseUrl, token);
  const installations = await paginate(rest.apps.listInstallationsForAuthenticatedUser, { per_page: 100 });
  const lists = installations
    .filter(({ suspended_at }) => !suspended_at)
    .map(async ({ id }) => {
      const request = { installation_id: id, per_page: 100 };
      return (await paginate(rest.apps.listInstallationReposForAuthenticatedUser, request))
        .filter(({ permissions }) => permissions?.push)
        .map((found) => ({ repo: toRepo(found, id), isAdmin: found.permissions?.admin === true }));
    });
  return (await Promise.all(lists)).flat();
}
