import { hash, randomBytes } from 'node:crypto';
import { Octokit } from '@octokit/rest';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { z } from 'zod';
import { BASE } from '../create-dashboard.ts';
import { seal, unseal } from './seal.ts';

export const CALLBACK_PATH = `${BASE}/auth/callback`;

/** As long as GitHub's own tokens for a person last. */
const SESSION_SECONDS = 8 * 60 * 60;
const ATTEMPT_SECONDS = 10 * 60;
const PATIENCE_MS = 30_000;

const sessionSchema = z.object({ login: z.string(), token: z.string() });
const attemptSchema = z.object({ state: z.string(), verifier: z.string(), next: z.string() });

export type GitHubSession = z.infer<typeof sessionSchema>;

export interface SignInOptions {
  publicUrl: string;
  clientId: string;
  clientSecret: string;
  /** Of the REST API. */
  baseUrl: string;
}

export interface SignIn {
  routes: Hono;
  sessionOf(context: Context): Promise<GitHubSession | undefined>;
}

/** GitHub's web flow. A session is an encrypted cookie, so any web process can read it and no token is stored. */
export function signInWithGitHub(
  options: SignInOptions,
  onSignOut: (session: GitHubSession) => void,
): SignIn {
  const { publicUrl, clientId, clientSecret, baseUrl } = options;
  const webUrl = webUrlOf(baseUrl);
  const redirect_uri = `${publicUrl}${CALLBACK_PATH}`;
  // The prefix stops a neighbouring subdomain from planting a cookie. Browsers take it only over HTTPS.
  const prefix = publicUrl.startsWith('https:') ? 'host' : undefined;
  const cookie = { httpOnly: true, sameSite: 'Lax', path: '/', prefix } as const;
  const routes = new Hono();

  async function keep(
    context: Context,
    name: string,
    value: Record<string, string>,
    maxAge: number,
  ): Promise<void> {
    setCookie(context, name, await seal(value, clientSecret, maxAge), { ...cookie, maxAge });
  }

  async function kept<Value>(
    context: Context,
    name: string,
    schema: z.ZodType<Value>,
  ): Promise<Value | undefined> {
    return schema.safeParse(await unseal(getCookie(context, name, prefix), clientSecret)).data;
  }

  async function exchange(code: string, code_verifier: string): Promise<string | undefined> {
    const reply = await fetch(`${webUrl}/login/oauth/access_token`, {
      method: 'POST',
      headers: { accept: 'application/json' },
      body: new URLSearchParams({
        client_id: clientId,
        client_secret: clientSecret,
        code,
        code_verifier,
        redirect_uri,
      }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return z.object({ access_token: z.string() }).safeParse(await reply.json()).data?.access_token;
  }

  routes.get('/sign-in', async (context) => {
    const { host, search } = new URL(context.req.url);
    // The cookie has to be set on the host that GitHub will send the person back to.
    if (host !== new URL(publicUrl).host && !context.req.query('moved'))
      return context.redirect(`${publicUrl}${BASE}/auth/sign-in${search || '?'}&moved=1`);

    const [state, verifier] = [randomText(), randomText()];
    const { next = '' } = context.req.query();
    await keep(context, 'muster_attempt', { state, verifier, next }, ATTEMPT_SECONDS);
    const challenge = {
      code_challenge: hash('sha256', verifier, 'base64url'),
      code_challenge_method: 'S256',
    };
    const query = new URLSearchParams({ client_id: clientId, redirect_uri, state, ...challenge });
    return context.redirect(`${webUrl}/login/oauth/authorize?${query.toString()}`);
  });

  routes.get('/callback', async (context) => {
    const failed = (problem: string): Response => context.redirect(`${BASE}/?problem=${problem}`);
    const attempt = await kept(context, 'muster_attempt', attemptSchema);
    deleteCookie(context, 'muster_attempt', cookie);
    const { code, state } = context.req.query();
    if (!attempt || attempt.state !== state) return failed('expired');
    if (!code) return failed('declined');

    const token = await exchange(code, attempt.verifier).catch(() => undefined);
    if (!token) return failed('refused');
    const { login } = (await asPerson(baseUrl, token).rest.users.getAuthenticated()).data;
    await keep(context, 'muster_session', { login, token }, SESSION_SECONDS);
    return context.redirect(`${publicUrl}${attempt.next.startsWith(`${BASE}/`) ? attempt.next : `${BASE}/`}`);
  });

  routes.post('/sign-out', async (context) => {
    const session = await kept(context, 'muster_session', sessionSchema);
    deleteCookie(context, 'muster_session', cookie);
    if (session) {
      // Revoking the token ends any copy of the cookie too. One that has expired is refused, and is as dead.
      const headers = { authorization: `basic ${btoa(`${clientId}:${clientSecret}`)}` };
      await asPerson(baseUrl)
        .rest.apps.deleteToken({ client_id: clientId, access_token: session.token, headers })
        .catch(() => undefined);
      onSignOut(session);
    }
    return context.json({});
  });

  return { routes, sessionOf: (context) => kept(context, 'muster_session', sessionSchema) };
}

/** GitHub's pages, given its REST API. */
export function webUrlOf(baseUrl: string): string {
  return baseUrl.replace(/(?:\/api\/v3)?\/?$/, '').replace('://api.', '://');
}

export function asPerson(baseUrl: string, auth?: string): Octokit {
  const quiet = (): void => {};
  return new Octokit({
    baseUrl,
    auth,
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    request: { signal: AbortSignal.timeout(PATIENCE_MS) },
  });
}

function randomText(): string {
  return randomBytes(32).toString('base64url');
}
