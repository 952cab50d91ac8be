import type { Environment } from '@muster/engine';
import { messageOf, MusterError } from '@muster/events';
import { type Client, rateLimitWaitMs, statusOf } from '../client.ts';
import type { Link } from './link.ts';

const TIMEOUT_MS = 120_000;
const QUIET = { debug() {}, info() {}, warn() {}, error() {} };

export const HOW_TO_SIGN_IN = 'Set GH_TOKEN or GITHUB_TOKEN, as with `export GH_TOKEN=$(gh auth token)`.';

/** GitHub as the person at the terminal. It can only read. */
export interface Person {
  client: Client;
  token: string | undefined;
  /** The repository's page, on the server that the person named rather than the one that a link or a reply did. */
  repositoryUrl: string;
}

/** The environment says which server the token is for. A link to any other is refused before a byte is sent. */
export async function signIn(env: Environment, link: Link): Promise<Person> {
  const server = serverOf(env);
  if (link.host !== server.host) {
    throw new MusterError(
      `That address is on ${link.host}, and Muster sends your token only to ${server.host}. If ${link.host} is your GitHub server, set GH_HOST to it, with a token for it.`,
    );
  }
  const ownTokens = server.host === 'github.com' ? [] : ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
  const token = firstSet(env, [...ownTokens, 'GH_TOKEN', 'GITHUB_TOKEN']);

  const { Octokit } = await import('@octokit/rest');
  const client = new Octokit({ auth: token, baseUrl: apiOf(server), log: QUIET });
  client.hook.before('request', (options) => {
    if (options.method !== 'GET') throw new Error(`Muster only reads with a person's token: ${options.url}`);
    options.headers['x-github-api-version'] = '2022-11-28';
    options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
  });
  return { client, token, repositoryUrl: `${server.origin}/${link.owner}/${link.repo}` };
}

/** Turns GitHub's refusal into the next step. */
export async function explaining<Result>({ token }: Person, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const status = statusOf(error);
    if (status === undefined) throw error;
    if (rateLimitWaitMs(error) !== undefined)
      throw new MusterError(`GitHub’s rate limit is used up. ${token ? 'Try again later.' : HOW_TO_SIGN_IN}`);
    if (status === 401) throw new MusterError(`GitHub did not accept your token. ${HOW_TO_SIGN_IN}`);
    if (status !== 404) throw new MusterError(`GitHub could not be read: ${messageOf(error)}`);
    throw new MusterError(
      `GitHub has nothing at that address that you may read. ${token ? 'Check it, and that your token covers the repository.' : HOW_TO_SIGN_IN}`,
    );
  }
}

function serverOf(env: Environment): URL {
  const named = firstSet(env, ['GH_HOST', 'GHE_HOST', 'GITHUB_SERVER_URL']) ?? 'github.com';
  const protocol = env.GHE_PROTOCOL === 'http' ? 'http' : 'https';
  const server = URL.parse(named.includes('://') ? named : `${protocol}://${named}`);
  if (!server) throw new MusterError('GH_HOST is not a host name. Set it to one such as github.example.com.');
  return server;
}

function apiOf({ host, origin }: URL): string {
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `${origin}/api/v3`;
}

function firstSet(env: Environment, names: string[]): string | undefined {
  return names.map((name) => env[name]?.trim()).find(Boolean);
}
