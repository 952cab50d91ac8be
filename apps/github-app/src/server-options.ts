import type { Environment } from '@muster/engine';
import { messageOf, MusterError } from '@muster/events';
import { getPrivateKey } from '@probot/get-private-key';
import { z } from 'zod';
import { setIn } from './credentials.ts';

const required = (what: string): z.ZodString => z.string(`is not set. It is ${what}.`);

const port = z
  .string()
  .regex(/^\d{1,5}$/, 'must be a port number.')
  .transform(Number);

/** Probot's usual variables, and a few of Muster's own. */
export const environmentSchema = z.object({
  APP_ID: required('the number on the GitHub App’s settings page')
    .regex(/^\d+$/, 'must be a number.')
    .transform(Number),
  // Probot would otherwise accept webhooks that anyone can sign.
  WEBHOOK_SECRET: required('the secret that GitHub signs the App’s webhooks with').refine(
    (secret) => secret !== 'development',
    'is “development”, which everyone knows. Choose a long random one.',
  ),
  PORT: port.default(3000),
  // Apart from PORT, so that both roles can start on one machine from one .env.
  WORKER_PORT: port.optional(),
  METRICS_TOKEN: z
    .string()
    .regex(/^[\w.~+/-]+=*$/, 'may hold only letters, digits and . _ ~ + / -')
    .optional(),
  HOST: z.string().default('localhost'),
  WEBHOOK_PATH: z.string().default('/api/github/webhooks'),
  WEBHOOK_PROXY_URL: z.url('must be a URL.').optional(),
  PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: 'must be a URL, such as https://muster.example.com.', abort: true })
    .transform((url) => new URL(url))
    .refine(
      ({ pathname }) => pathname === '/',
      'must have no path. Give Muster a host name or a port of its own.',
    )
    .transform(({ origin }) => origin)
    .optional(),
  GITHUB_CLIENT_ID: z.string().trim().optional(),
  GITHUB_CLIENT_SECRET: z.string().trim().optional(),
  GHE_HOST: z.string().optional(),
  GHE_PROTOCOL: z.enum(['https', 'http']).default('https'),
  GITHUB_API_URL: z
    .url('must be a URL.')
    .transform((url) => url.replace(/\/+$/, ''))
    .optional(),
  LOG_LEVEL: z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal']).default('info'),
});

const siteSchema = environmentSchema.omit({ APP_ID: true, WEBHOOK_SECRET: true });

/** What can be known before there is an App. */
export interface SiteOptions extends z.output<typeof siteSchema> {
  baseUrl: string;
}

export interface ServerOptions extends SiteOptions, z.output<typeof environmentSchema> {
  privateKey: string;
}

export function serverOptions(env: Environment): ServerOptions {
  return { ...parse(environmentSchema, env), ...siteOptions(env), privateKey: privateKeyFrom(env) };
}

export function siteOptions(env: Environment): SiteOptions {
  const site = parse(siteSchema, env);
  const enterpriseUrl = site.GHE_HOST && `${site.GHE_PROTOCOL}://${site.GHE_HOST}/api/v3`;
  return { ...site, baseUrl: enterpriseUrl ?? site.GITHUB_API_URL ?? 'https://api.github.com' };
}

function parse<Options>(schema: z.ZodType<Options>, env: Environment): Options {
  const parsed = schema.safeParse(setIn(env));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('')} ${message}`);
  throw new MusterError(
    [...faults, 'Set these in the environment or in .env; docs/setup.md has the steps.'].join('\n'),
  );
}

function privateKeyFrom(env: Environment): string {
  try {
    const key = getPrivateKey({ env });
    if (key) return key;
  } catch (error) {
    throw new MusterError(`The App’s private key cannot be read. ${messageOf(error)}`);
  }
  throw new MusterError(
    'Set PRIVATE_KEY to the GitHub App’s private key, or PRIVATE_KEY_PATH to its .pem file.',
  );
}
