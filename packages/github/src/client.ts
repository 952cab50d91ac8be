import { MusterError } from '@muster/events';
import type { Octokit } from '@octokit/rest';
import { z } from 'zod';

export type Client = Pick<Octokit, 'rest' | 'paginate' | 'graphql' | 'request'>;

/** A way to call GitHub about a repository: as an App's installation, or as a person. */
export interface Access {
  client(installation: number): Client;
  /** For git. An App's is new each time, and can only read this one repository. */
  token(repo: { installation: number; id: number }): Promise<string | undefined>;
}

/** The App is suspended or uninstalled. Unlike a refusal, this says nothing about what was asked for. */
export class LockedOut extends Error {
  constructor(reason: string) {
    super(`GitHub gives the App no access: ${reason}`);
  }
}

const failureSchema = z.object({
  status: z.number(),
  message: z.string(),
  response: z.object({ headers: z.record(z.string(), z.unknown()) }).optional(),
});

/** GraphQL has a budget of its own, and says that it is spent in a reply with status 200, in either spelling. */
const spentGraphqlSchema = z.object({
  errors: z.tuple([z.object({ type: z.enum(['RATE_LIMIT', 'RATE_LIMITED']) })], z.unknown()),
});

export function statusOf(error: unknown): number | undefined {
  return failureSchema.safeParse(error).data?.status;
}

/** How long GitHub asks us to wait, if this is a rate limit. */
export function rateLimitWaitMs(error: unknown): number | undefined {
  if (spentGraphqlSchema.safeParse(error).success) return 60_000;
  const { status, message = '', response } = failureSchema.safeParse(error).data ?? {};
  if (status !== 403 && status !== 429) return undefined;
  const headers = response?.headers ?? {};
  if (headers['retry-after']) return Math.ceil(Number(headers['retry-after']) * 1000);
  if (headers['x-ratelimit-remaining'] === '0') {
    return Math.max(Number(headers['x-ratelimit-reset']) * 1000 - Date.now(), 1000);
  }
  // A secondary limit may come with neither header, and then only its words tell it from a refusal.
  return status === 429 || /rate limit/i.test(message) ? 60_000 : undefined;
}

/** GitHub said no, and would say so again. */
export function isRefusal(error: unknown): error is Error {
  return (
    [400, 403, 404, 409, 410, 422].includes(statusOf(error) ?? 0) && rateLimitWaitMs(error) === undefined
  );
}

/** Trying again would end the same way, and its message is one that a person can act on. */
export function isFinal(error: unknown): error is Error {
  return error instanceof MusterError || isRefusal(error);
}

/** Only a plain "not found" counts as absence. */
export async function unlessMissing<Result>(call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (statusOf(error) === 404) return undefined;
    throw error;
  }
}

/** For what a briefing can do without when the App may not see it. */
export async function unlessRefused<Result>(call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
