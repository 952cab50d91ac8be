import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Environment, openEngine, readOperator } from '@muster/engine';
import { messageOf, MusterError } from '@muster/events';
import { type Bot, createBot, receive, startWorking } from '@muster/github';
import { Probot } from 'probot';
import { connect } from './connect.ts';
import { MusterOctokit } from './octokit.ts';
import { type ServerOptions, serverOptions } from './server-options.ts';

export interface RunningApp {
  webhookUrl: string;
  bot: Bot;
  /** Hands unfinished work back to the store. */
  close(): Promise<void>;
}

export async function serve(env: Environment): Promise<RunningApp> {
  const options = serverOptions(env);
  const probot = await new Probot({
    appId: options.APP_ID,
    privateKey: options.privateKey,
    secret: options.WEBHOOK_SECRET,
    baseUrl: options.baseUrl,
    webhookPath: options.WEBHOOK_PATH,
    logLevel: options.LOG_LEVEL,
    logFormat: process.stdout.isTTY ? 'pretty' : 'json',
    Octokit: MusterOctokit,
  }).ready();
  const app = await connect(probot, options.baseUrl);

  const operator = await readOperator(env);
  const engine = await openEngine({
    operator,
    server: true,
    log: (message, err) => probot.log.error({ err }, message),
  });
  try {
    const shellProblem = await engine.shellProblem();
    if (shellProblem) probot.log.error(`No agent will be able to run a command. ${shellProblem}`);

    const bot = createBot(engine, app);
    probot.onAny((webhook) => receive(bot, webhook));
    const { webhookUrl, stopListening } = await listen(probot, options);
    await startWorking(bot);
    probot.log.info(`Muster is listening at ${webhookUrl}`);
    return { webhookUrl, bot, close: () => stopListening().finally(() => engine.store.close()) };
  } catch (error) {
    await engine.store.close();
    throw error;
  }
}

async function listen(
  probot: Probot,
  options: ServerOptions,
): Promise<{ webhookUrl: string; stopListening(): Promise<void> }> {
  const webhooks = await probot.getNodeMiddleware();
  const server = createServer(
    (request, response) => void webhooks(request, response, () => response.writeHead(404).end()),
  );
  await once(server.listen(options.PORT, options.HOST), 'listening').catch((error: unknown) => {
    throw new MusterError(`Muster cannot listen: ${messageOf(error)}. Set PORT or HOST to something else.`);
  });

  const { port } = server.address() as AddressInfo;
  const webhookUrl = `http://${options.HOST}:${port}${options.WEBHOOK_PATH}`;
  const relay = options.WEBHOOK_PROXY_URL
    ? await relayFrom(options.WEBHOOK_PROXY_URL, webhookUrl, probot)
    : undefined;
  return {
    webhookUrl,
    async stopListening() {
      await relay?.stop();
      await server[Symbol.asyncDispose]();
    },
  };
}

/** For a machine that GitHub cannot reach. */
async function relayFrom(
  source: string,
  target: string,
  { log }: Probot,
): Promise<{ stop(): Promise<void> }> {
  const { SmeeClient } = await import('smee-client');
  const client = new SmeeClient({ source, target, logger: log });
  await client.start();
  return client;
}
