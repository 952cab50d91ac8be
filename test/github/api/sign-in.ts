import { hash, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { installationPayload } from '../payloads/accounts.ts';
import { repositoryPayload } from '../payloads/repositories.ts';
import type { Account, Repository } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import { type World, app, canWrite, roleOf } from '../state/world.ts';
import { issueToken } from './access.ts';
import { type Call, type Incoming, type Reply, ok, paged, parse, route } from './route.ts';

export const client = { id: app.clientId, secret: 'dummy-client-secret-for-the-stand-in' };

const TOKEN_SECONDS = 8 * 60 * 60;
const CODE_MS = 10 * 60_000;

/** The web flow's two pages, which are not under the API. In place of a password, a person picks a login. */
export function signInPages(world: World): (request: Incoming) => Reply | undefined {
  const codes = new Map<string, { account: Account; query: URLSearchParams; at: number }>();

  function authorise({ searchParams: query, search }: URL): Reply {
    if (query.get('client_id') !== client.id) return { status: 404 };
    const login = query.get('login');
    if (!login) return choosePerson(search);

    const back = new URL(query.get('redirect_uri')!);
    const code = randomUUID();
    codes.set(code, { account: world.account(login), query, at: world.now() });
    back.search = new URLSearchParams({ code, state: query.get('state') ?? '' }).toString();
    return { status: 302, headers: { location: back.href } };
  }

  /** GitHub answers a refusal with 200 too. */
  function exchange(form: URLSearchParams): Reply {
    if (form.get('client_id') !== client.id || form.get('client_secret') !== client.secret)
      return ok({ error: 'incorrect_client_credentials' });
    const granted = codes.get(form.get('code') ?? '');
    codes.delete(form.get('code') ?? '');
    const challenge = granted?.query.get('code_challenge');
    const isProved = !challenge || challenge === hash('sha256', form.get('code_verifier') ?? '', 'base64url');
    if (!granted || !isProved || world.now() > granted.at + CODE_MS)
      return ok({ error: 'bad_verification_code' });
    if (form.get('redirect_uri') !== granted.query.get('redirect_uri'))
      return ok({ error: 'redirect_uri_mismatch' });

    const credential = issueToken(world, granted.account);
    credential.expiresAt = world.now() + TOKEN_SECONDS * 1000;
    return ok({ access_token: credential.token, expires_in: TOKEN_SECONDS, scope: '', token_type: 'bearer' });
  }

  return ({ method, url, content }) => {
    const name = `${method} ${url.pathname}`;
    if (name === 'GET /login/oauth/authorize') return authorise(url);
    return name === 'POST /login/oauth/access_token'
      ? exchange(new URLSearchParams(content.toString()))
      : undefined;
  };
}

export const signInRoutes = [
  route('GET /user/installations', (call) => {
    const installations = [...new Set(reachable(call).map(({ installation }) => installation!))];
    return paged(call, installations, (page) => ({
      total_count: installations.length,
      installations: page.map((each) => installationPayload(call.world, each)),
    }));
  }),
  route('GET /user/installations/{installation_id}/repositories', (call) => {
    const repositories = reachable(call).filter(
      (each) => String(each.installation!.id) === call.params.installation_id,
    );
    return paged(call, repositories, (page) => ({
      total_count: repositories.length,
      repositories: page.map((each) => ({
        ...repositoryPayload(each),
        permissions: permissionsOf(each, call.credential!.account),
      })),
    }));
  }),
  {
    ...route('DELETE /applications/{client_id}/token', ({ world, headers, body }) => {
      if (headers.authorization?.split(' ')[1] !== btoa(`${client.id}:${client.secret}`))
        throw new Refusal(404, 'Not Found');
      found(
        world.credentials.delete(parse(z.object({ access_token: z.string() }), body).access_token) ||
          undefined,
      );
      return { status: 204 };
    }),
    asClient: true,
    // Unlike other ids, this one is not a number.
    pattern: /^DELETE \/applications\/[^/]+\/token$/,
  },
];

/** Repositories that have the App, and where the person has been given a role. */
function reachable({ world, credential }: Call): Repository[] {
  const { account, grant } = found(credential, 'Requires authentication', 401);
  if (grant) throw new Refusal(403, 'Resource not accessible by integration');
  return world.repositories.filter(
    ({ installation, owner, roles }) =>
      installation &&
      !installation.deleted &&
      (owner === account || (roles.get(account.login) ?? 'none') !== 'none'),
  );
}

function permissionsOf(repository: Repository, account: Account) {
  return { admin: roleOf(repository, account) === 'admin', push: canWrite(repository, account), pull: true };
}

function choosePerson(search: string): Reply {
  const links = ['admin', 'maintainer', 'outsider'].map(
    (login) => `<li><a href="${search.replaceAll('&', '&amp;')}&amp;login=${login}">${login}</a>`,
  );
  const page = `<!doctype html><html lang="en"><title>The GitHub stand-in</title><link rel="icon" href="data:,">
    <body style="font: 16px/2 system-ui; margin: 15vh auto; max-width: 24em">
    <h1>The GitHub stand-in</h1>Sign in as:<ul>${links.join('')}</ul>`;
  return { status: 200, headers: { 'content-type': 'text/html; charset=utf-8' }, bytes: Buffer.from(page) };
}
