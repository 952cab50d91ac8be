import { githubDashboard } from '@muster/dashboard';
import { type Environment, openEngine, readOperator, secretsOf } from '@muster/engine';
import { MusterError } from '@muster/events';
import { type Bot, createBot, receive, startWorking } from '@muster/github';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Logger } from 'pino';
import { Probot } from 'probot';
import { connect } from './connect.ts';
import { listen } from './http/listen.ts';
import { probeRoutes } from './http/probes.ts';
import { webhookRoutes } from './http/webhooks.ts';
import { createLog } from './log.ts';
import { createMetrics } from './metrics.ts';
import { MusterOctokit } from './octokit.ts';
import { relay } from './relay.ts';
import { type ServerOptions, serverOptions } from './server-options.ts';

/** `web` stores webhooks and `worker` acts on them. A process with no role does both. */
export type Role = 'web' | 'worker';

export interface RunningApp {
  /** A worker has an address only when `WORKER_PORT` is set, and takes no webhooks at it. */
  url?: string;
  webhookUrl?: string;
  bot: Bot;
  /** Hands unfinished work back to the store. */
  close(): Promise<void>;
}

/** `open` is for a caller that is listening on the port already. */
export async function serve(
  env: Environment,
  role?: Role,
  open: typeof listen = listen,
): Promise<RunningApp> {
  const options = serverOptions(env);
  requireDatabaseFor(role, env);

  const operator = await readOperator(env);
  const terminal = process.stdout.isTTY ? (await import('pino-pretty')).build() : undefined;
  const log = createLog(options.LOG_LEVEL, secretsOf(operator), terminal);
  const probot = await openProbot(options, log);
  const app = await connect(probot, options);
  await using opened = new AsyncDisposableStack();
  const engine = await openEngine({
    operator,
    server: true,
    log: (message, err, fields) => log.error({ ...fields, err }, message),
  });

  opened.use(engine);

  const closing = new AbortController();
  const bot = createBot(engine, app);
  const port = role === 'worker' ? options.WORKER_PORT : options.PORT;
  const listener =
    port === undefined
      ? undefined
      : opened.use(await open(routesOf(bot, probot, options, role, closing.signal), options.HOST, port));

  const webhookUrl = role === 'worker' ? undefined : `${listener?.url}${options.WEBHOOK_PATH}`;
  if (webhookUrl && options.WEBHOOK_PROXY_URL)
    opened.use(await relay(options.WEBHOOK_PROXY_URL, webhookUrl, log));
  if (role !== 'web') opened.use(await startWorking(bot));
  // Disposed of first, so that the listener does not wait for the dashboard's event streams.
  opened.defer(() => closing.abort());

  log.info({ role }, webhookUrl ? `Muster is listening at ${webhookUrl}` : 'Muster is working.');
  const running = opened.move();
  return { url: listener?.url, webhookUrl, bot, close: () => running.disposeAsync() };
}

export function requireDatabaseFor(role: Role | undefined, env: Environment): void {
  if (role && !env.DATABASE_URL) {
    throw new MusterError(
      'Separate roles share their work through PostgreSQL. Set DATABASE_URL, or leave out --role to do both in one process.',
    );
  }
}

function openProbot(options: ServerOptions, log: Logger): Promise<Probot> {
  return new Probot({
    appId: options.APP_ID,
    privateKey: options.privateKey,
    secret: options.WEBHOOK_SECRET,
    baseUrl: options.baseUrl,
    webhookPath: options.WEBHOOK_PATH,
    Octokit: MusterOctokit,
    log,
  }).ready();
}

function routesOf(
  bot: Bot,
  probot: Probot,
  options: ServerOptions,
  role: Role | undefined,
  closing: AbortSignal,
): Hono {
  const metrics = createMetrics(bot);
  const routes = new Hono({ strict: false }).onError((err, context) => {
    if (err instanceof HTTPException) return err.getResponse();
    probot.log.error({ err, path: context.req.path }, 'A request failed.');
    return context.text('Muster met a fault. Its log has the cause.\n', 500);
  });

  routes.route('/', probeRoutes(bot.engine, metrics, options.METRICS_TOKEN));
  if (role === 'worker') return routes;

  probot.onAny((webhook) => receive(bot, webhook));
  routes.route('/', webhookRoutes(probot, metrics));
  routes.route('/', githubDashboard(bot, options, closing));
  return routes;
}
