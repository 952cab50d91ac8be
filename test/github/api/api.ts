import { type KeyObject, createHash } from 'node:crypto';
import type { Deliveries } from '../deliveries.ts';
import type { Faults } from '../faults.ts';
import { gitPath, serveGit } from '../git/smart-http.ts';
import { toJson } from '../listen.ts';
import { fullName } from '../payloads/repositories.ts';
import { Refusal } from '../state/refusal.ts';
import type { World } from '../state/world.ts';
import type { Traffic } from '../traffic.ts';
import { credentialFor, verifyAppJwt } from './access.ts';
import { actionRoutes } from './actions.ts';
import { appRoutes } from './app.ts';
import { checkRoutes } from './checks.ts';
import { commentRoutes } from './comments.ts';
import { gitObjectRoutes } from './git-objects.ts';
import { gitRefRoutes } from './git-refs.ts';
import { graphqlRoute } from './graphql.ts';
import { manifestRoute } from './manifests.ts';
import { pullRoutes } from './pulls.ts';
import type { RateLimits } from './rate-limits.ts';
import { repositoryRoutes } from './repositories.ts';
import type { Incoming, Reply, Route } from './route.ts';
import { signInRoutes } from './sign-in.ts';

const routes: Route[] = [
  appRoutes,
  commentRoutes,
  pullRoutes,
  checkRoutes,
  actionRoutes,
  gitObjectRoutes,
  gitRefRoutes,
  repositoryRoutes,
  signInRoutes,
  manifestRoute,
  graphqlRoute,
].flat();

export interface LoggedRequest {
  method: string;
  /** Without `/api/v3` or the query. */
  path: string;
  query: Record<string, string>;
  /** `POST /repos/{owner}/{repo}/check-runs`; for git, `git fetch` or `git push`. */
  route: string;
  body: unknown;
  status: number;
  /** Why it was refused. */
  message?: string;
  /** The login that the token belongs to. */
  caller?: string;
  /** When it arrived, on the stand-in's clock. */
  at: number;
}

export interface Services {
  world: World;
  deliveries: Deliveries;
  faults: Faults;
  rateLimits: RateLimits;
  traffic: Traffic;
  requests: LoggedRequest[];
  publicKey: KeyObject;
}

/** Answers one request; undefined means that the reply is lost. */
export async function answer(services: Services, request: Incoming): Promise<Reply | undefined> {
  const { world, faults } = services;
  const { method, url } = request;
  const path = apiPath(world, url.pathname);
  const route = url.pathname.startsWith('/api/')
    ? routes.find(({ pattern }) => pattern.test(`${method} ${path}`))
    : undefined;
  const gitRoute = gitPath.test(path) && (url.href.endsWith('git-receive-pack') ? 'git push' : 'git fetch');
  const entry: LoggedRequest = {
    method,
    path,
    query: Object.fromEntries(url.searchParams),
    route: route?.name ?? (gitRoute || 'unknown'),
    body: undefined,
    status: 0,
    at: world.now(),
  };
  const fault = faults.forRequest([entry.route, `${method} ${path}`]);
  const disturb = async () => {
    if (fault.delayMs > 0) await world.pause(fault.delayMs);
    if (fault.refusal) throw fault.refusal;
  };

  const reply = await refusalsAsReplies(entry, async () => {
    if (route) return callRoute(services, route, request, entry, disturb);
    if (gitRoute) return disturb().then(() => serveGit(world, request));
    world.unknownRoutes.push(`${method} ${url.pathname}`);
    throw new Refusal(404, 'The GitHub stand-in has no such route.');
  });
  entry.status = reply.status;
  services.requests.push(entry);
  if (route) services.traffic.record({ kind: 'call', ...entry, reply: reply.json });
  world.emit('change');
  return fault.loseReply
    ? undefined
    : { ...reply, headers: { date: new Date(world.now()).toUTCString(), ...reply.headers } };
}

async function callRoute(
  services: Services,
  route: Route,
  request: Incoming,
  entry: LoggedRequest,
  disturb: () => Promise<void>,
): Promise<Reply> {
  const { world, deliveries } = services;
  const { authorization } = request.headers;
  entry.body = parseBody(request.content);
  if (route.asApp) await verifyAppJwt(services.publicKey, authorization);
  const credential = route.asApp || route.asClient ? undefined : credentialFor(world, authorization);
  entry.caller = credential?.account.login;
  const groups = route.pattern.exec(`${entry.method} ${entry.path}`)?.groups ?? {};
  const params = Object.fromEntries(
    Object.entries(groups).map(([name, value]) => [name, decodeURIComponent(value)]),
  );

  const finish = credential && services.rateLimits.admit(credential, route.name);
  const reply = await refusalsAsReplies(entry, async () => {
    await disturb();
    const call = { ...request, world, deliveries, credential, params, query: entry.query, body: entry.body };
    return withEtag(request, await route.handle(call));
  });
  return { ...reply, headers: { ...finish?.(reply.status), ...reply.headers } };
}

async function refusalsAsReplies(entry: LoggedRequest, work: () => Promise<Reply>): Promise<Reply> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { status, headers, message } = error;
    entry.message = message;
    if (status === 200) return { status, headers, json: { errors: [{ type: 'RATE_LIMIT', message }] } };
    return {
      status,
      headers,
      json: { message, documentation_url: 'https://docs.github.com/rest', status: String(status) },
    };
  }
}

/** An ETag belongs to one token, so a new token costs one full reply. */
function withEtag({ method, headers }: Incoming, reply: Reply): Reply {
  if (method !== 'GET' || reply.status !== 200) return reply;
  const hash = createHash('sha256')
    .update(headers.authorization ?? '')
    .update(reply.bytes ?? toJson(reply.json));
  const etag = `W/"${hash.digest('hex')}"`;
  if (headers['if-none-match'] === etag) return { status: 304, headers: { etag } };
  return { ...reply, headers: { ...reply.headers, etag } };
}

/** Every repository route also answers under `/repositories/<id>`. */
function apiPath(world: World, pathname: string): string {
  return pathname
    .replace(/^\/api(\/v3(?!\/graphql)|(?=\/graphql$))/, '')
    .replace(/^\/repositories\/(\d+)/, (_, id: string) => {
      const repository = world.repositories.find((each) => String(each.id) === id);
      return `/repos/${repository ? fullName(repository) : `missing/${id}`}`;
    });
}

function parseBody(content: Buffer): unknown {
  try {
    return content.length > 0 ? JSON.parse(content.toString()) : undefined;
  } catch {
    throw new Refusal(400, 'Problems parsing JSON');
  }
}
