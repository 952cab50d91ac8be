import { generateKeyPair } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect, promisify } from 'node:util';
import { issueToken } from './api/access.ts';
import { serveLog } from './api/actions.ts';
import { type LoggedRequest, answer } from './api/api.ts';
import { type Registration, manifestPage } from './api/manifests.ts';
import { type Breach, type Limits, RateLimits } from './api/rate-limits.ts';
import { type RepositoryOptions, createRepository } from './controls/create-repository.ts';
import type { RepositoryHandle } from './controls/repository.ts';
import type { Reply } from './api/route.ts';
import { signInPages } from './api/sign-in.ts';
import { Deliveries, type Delivery, webhookSecret } from './deliveries.ts';
import { Faults } from './faults.ts';
import { installHooks } from './git/smart-http.ts';
import { listen } from './listen.ts';
import type { Permissions } from './state/model.ts';
import { defaultRoles } from './state/repositories.ts';
import { World, app } from './state/world.ts';
import { recordTraffic } from './traffic.ts';
import { type Truthy, until } from './until.ts';

export interface GitHubOptions {
  /** Replaces the App's permissions. The default has no `workflows`. */
  permissions?: Permissions;
  limits?: Partial<Limits>;
  /** Decides which calls a fault with a `rate` strikes. Default: 1. */
  seed?: number;
}

export interface GitHubStandIn {
  /** What Probot needs to use this GitHub. */
  env: Record<'APP_ID' | 'PRIVATE_KEY' | 'WEBHOOK_SECRET' | 'GHE_HOST' | 'GHE_PROTOCOL', string>;
  url: string;
  apiUrl: string;
  /** Answered requests, git's included, oldest first. */
  requests: LoggedRequest[];
  deliveries: Delivery[];
  /** Manifests that a browser has posted. */
  registrations: Registration[];
  /** Requests refused by a rate limit. */
  breaches: Breach[];
  /** Can be changed at any time. */
  limits: Limits;
  faults: Omit<Faults, 'forRequest' | 'forDelivery'>;
  clock: { now(): number; advance(milliseconds: number): void };
  /** Sends later events to this URL: one at a time and in order, unless `concurrency` is raised. */
  deliverTo(url: string, options?: { concurrency?: number }): void;
  /** Resolves when the App has answered every webhook so far, held ones aside. */
  delivered(): Promise<void>;
  createRepository(options: RepositoryOptions): RepositoryHandle;
  /** Uploads a file as a person does by dropping it on a comment, and gives its address. */
  attach(content: Buffer, mediaType: string): string;
  personalToken(login?: string): string;
  /** A token such as the App would get, for tests that need no JWT. */
  installationToken(repository: RepositoryHandle): string;
  /** Expires every installation token now, without moving the clock. */
  expireTokens(): void;
  /** Resolves to the first truthy value that `read` gives. Default timeout: 30 s. */
  until<Value>(read: () => Value, options?: { timeoutMs?: number }): Promise<Truthy<Value>>;
  /** Stops and cleans up, then throws if an unknown route was called or the stand-in itself failed. */
  close(): Promise<void>;
}

const defaultPermissions: Permissions = {
  actions: 'write',
  checks: 'write',
  contents: 'write',
  issues: 'write',
  pull_requests: 'write',
  statuses: 'read',
};

// A key takes longer to make than everything else, so the stand-ins of one process share it.
const appKeys = promisify(generateKeyPair)('rsa', { modulusLength: 2048 });

export async function startGitHub(options: GitHubOptions = {}): Promise<GitHubStandIn> {
  const { publicKey, privateKey } = await appKeys;
  const directory = await mkdtemp(join(tmpdir(), 'muster-github-'));
  const world = new World(directory, { metadata: 'read', ...(options.permissions ?? defaultPermissions) });
  for (const [login] of defaultRoles) world.account(login);
  installHooks(world);

  const traffic = recordTraffic(process.env.MUSTER_TRAFFIC_DIR);
  const faults = new Faults(options.seed ?? 1);
  const deliveries = new Deliveries(world, faults, traffic);
  const rateLimits = new RateLimits(world, options.limits);
  const services = { world, traffic, faults, deliveries, rateLimits, publicKey, requests: [] };
  const crashes: string[] = [];
  const onCrash = (error: unknown) => void crashes.push(inspect(error));
  const attachments = new Map<string, Reply>();
  const signIn = signInPages(world);
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
  const newApp = manifestPage(world, pem);
  const server = await listen(
    (request) =>
      attachments.get(request.url.pathname) ??
      signIn(request) ??
      newApp(request) ??
      answer(services, request),
    onCrash,
  );
  const storage = await listen((request) => serveLog(world, request), onCrash);
  world.url = server.url;
  world.storageUrl = storage.url;

  return {
    env: {
      APP_ID: String(app.id),
      PRIVATE_KEY: pem,
      WEBHOOK_SECRET: webhookSecret,
      GHE_HOST: new URL(world.url).host,
      GHE_PROTOCOL: 'http',
    },
    url: world.url,
    apiUrl: world.api,
    requests: services.requests,
    deliveries: deliveries.log,
    registrations: world.registrations,
    breaches: rateLimits.breaches,
    limits: rateLimits.limits,
    faults,
    clock: { now: () => world.now(), advance: (milliseconds) => world.advance(milliseconds) },
    deliverTo: (url, { concurrency = 1 } = {}) => deliveries.deliverTo(url, concurrency),
    delivered: () => deliveries.settled(),
    createRepository: (repository) => createRepository(world, repository),
    attach(content, mediaType) {
      const path = `/user-attachments/assets/${attachments.size + 1}`;
      attachments.set(path, {
        status: 200,
        headers: { 'content-type': mediaType, 'content-length': `${content.length}` },
        bytes: content,
      });
      return `${world.url}${path}`;
    },
    personalToken: (login = 'maintainer') => issueToken(world, world.account(login)).token,
    installationToken({ installationId }) {
      const installation = world.installations.find(({ id }) => id === installationId)!;
      return issueToken(world, world.bot, { installation, permissions: world.permissions }).token;
    },
    expireTokens() {
      for (const credential of world.credentials.values()) if (credential.grant) credential.expiresAt = 0;
    },
    until: (read, { timeoutMs = 30_000 } = {}) => until(services, read, timeoutMs),
    async close() {
      world.closing.abort();
      await Promise.all([deliveries.settled(), server.close(), storage.close()]);
      await rm(directory, { recursive: true, force: true });
      const problems = [...new Set(world.unknownRoutes)]
        .map((route) => `Unknown route: ${route}`)
        .concat(crashes);
      if (problems.length > 0)
        throw new Error(`The GitHub stand-in could not answer:\n${problems.join('\n')}`);
    },
  };
}
