import type { IncomingHttpHeaders } from 'node:http';
import type { z } from 'zod';
import type { Deliveries } from '../deliveries.ts';
import type { Credential, Repository } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import type { World } from '../state/world.ts';
import { type Need, authorise } from './access.ts';

export interface Incoming {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  content: Buffer;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  json?: unknown;
  bytes?: Buffer;
}

export interface Call extends Incoming {
  world: World;
  deliveries: Deliveries;
  params: Record<string, string>;
  query: Record<string, string>;
  body: unknown;
  credential?: Credential;
}

export type RepositoryCall = Call & { repository: Repository; credential: Credential };

export interface Route {
  /** As in GitHub's OpenAPI description: `GET /repos/{owner}/{repo}`. */
  name: string;
  pattern: RegExp;
  /** Called with the App's JWT instead of a token. */
  asApp: boolean;
  /** Called with no token. The handler checks a client's secret, or a code. */
  asClient?: boolean;
  handle: (call: Call) => Reply | Promise<Reply>;
}

export function route(name: string, handle: Route['handle']): Route {
  const source = name.replaceAll(/\{(\w+)\}/g, (_, param: string) => {
    if (param === 'path') return '?(?<path>.*)';
    // A ref may hold slashes, but must not swallow a commit's other routes, known or not.
    if (param === 'ref')
      return '(?<ref>.+)(?<!/commits/.+/(?:check-runs|check-suites|comments|pulls|status|statuses))';
    return `(?<${param}>${/_(id|number)$/.test(param) ? '\\d+' : '[^/]+'})`;
  });
  return { name, pattern: new RegExp(`^${source}$`), asApp: false, handle };
}

export function appRoute(name: string, handle: Route['handle']): Route {
  return { ...route(name, handle), asApp: true };
}

/** A route under `/repos/{owner}/{repo}`, open to a token that meets any one of the needs. */
export function repositoryRoute(
  name: string,
  needs: Need | Need[],
  handle: (call: RepositoryCall) => Reply,
): Route {
  return route(name.replace(' ', ' /repos/{owner}/{repo}').replace(/\/$/, ''), (call) => {
    const { owner = '', repo = '' } = call.params;
    const credential = found(call.credential, 'Requires authentication', 401);
    const repository = found(call.world.findRepository(owner, repo));
    authorise(repository, credential, needs);
    if (repository.name.toLowerCase() === repo.toLowerCase())
      return handle({ ...call, repository, credential });

    const location = call.url.href.replace(`/repos/${owner}/${repo}`, `/repositories/${repository.id}`);
    const json = { message: 'Moved Permanently', url: location };
    return { status: call.method === 'GET' ? 301 : 307, headers: { location }, json };
  });
}

export function ok(json: unknown): Reply {
  return { status: 200, json };
}

export function created(json: unknown): Reply {
  return { status: 201, json };
}

export function parse<Schema extends z.ZodType>(schema: Schema, body: unknown): z.infer<Schema> {
  const result = schema.safeParse(body ?? {});
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  throw new Refusal(422, `Invalid request. ${faults.join('; ')}`);
}

export function pageSize({ query }: Call): number {
  return Math.min(Number(query.per_page) || 30, 100);
}

export function link(call: Call, relation: string, param: string, value: number | bigint): string {
  const url = new URL(call.url);
  url.searchParams.set(param, String(value));
  return `<${url.href}>; rel="${relation}"`;
}

export function paged<Item>(call: Call, items: Item[], render: (page: Item[]) => unknown): Reply {
  const size = pageSize(call);
  const page = Number(call.query.page) || 1;
  const last = Math.ceil(items.length / size);
  const relations = Object.entries({
    ...(page > 1 && { prev: page - 1, first: 1 }),
    ...(page < last && { next: page + 1, last }),
  });
  const header = relations.map(([relation, target]) => link(call, relation, 'page', target)).join(', ');
  return {
    ...ok(render(items.slice((page - 1) * size, page * size))),
    headers: header ? { link: header } : {},
  };
}
