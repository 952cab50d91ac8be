import {
  QueryCache,
  QueryClient,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { Gate } from '../api.ts';

export const BASE = '/dashboard';

type Parameters = Record<string, string | number | undefined>;

export class Refused extends Error {
  readonly status: number;
  readonly gate?: Gate;

  constructor(status: number, body: Gate | { message: string }) {
    super('message' in body ? body.message : 'Your session has ended. Sign in again.');
    this.status = status;
    if ('gate' in body) this.gate = body;
  }
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (error instanceof Refused && error.gate && queryKey[0] !== '/session')
        void queries.invalidateQueries({ queryKey: ['/session'] });
    },
  }),
  defaultOptions: {
    // The browser's idea of being offline says nothing about a server on this machine.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !isFinal(error) },
    mutations: { networkMode: 'always' },
  },
});

/** Asking again would get the same answer. */
export function isFinal(error: unknown): boolean {
  return error instanceof Refused && error.status < 500;
}

export function useServer<View>(
  path: string,
  parameters: Parameters = {},
  options: Partial<UseQueryOptions<View>> = {},
): UseQueryResult<View> {
  return useQuery({
    queryKey: [path, parameters],
    queryFn: ({ signal }) => request<View>(`/api${withQuery(path, parameters)}`, { signal }),
    ...options,
  });
}

export function post<Reply>(path: string, body: object = {}): Promise<Reply> {
  const headers = { 'content-type': 'application/json' };
  // Without a referrer policy of its own, some browsers would give the origin as "null".
  return request(path, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
    referrerPolicy: 'same-origin',
  });
}

export function withQuery(path: string, parameters: Parameters): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

async function request<Reply>(path: string, init: RequestInit): Promise<Reply> {
  const unreachable = (): never => {
    throw new Error('Muster cannot be reached. Check that it is running, and your connection.');
  };
  const response = await fetch(`${BASE}${path}`, init).catch(unreachable);
  const body = await response.json().catch(unreachable);
  if (!response.ok) throw new Refused(response.status, body);
  return body;
}
