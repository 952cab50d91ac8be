import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '@muster/github-app';
import { removeFolder } from '@muster/sandbox';
import { startGitHub } from '../github/index.ts';

export interface AppOptions {
  /** Model keys and base URLs, and anything else for the server's environment. */
  env: Record<string, string | undefined>;
  /** The operator's muster.yml. */
  operator?: string;
  github?: Parameters<typeof startGitHub>[0];
}

/** The real App, in this process, installed on a fresh stand-in for GitHub. */
export async function startApp(options: AppOptions) {
  const github = await startGitHub(options.github);
  const home = mkdtempSync(join(tmpdir(), 'muster-app-'));
  if (options.operator) writeFileSync(join(home, 'muster.yml'), options.operator);
  const { PATH, HOME } = process.env;
  const env = {
    PATH,
    HOME,
    MUSTER_HOME: home,
    HOST: '127.0.0.1',
    PORT: '0',
    LOG_LEVEL: process.env.LOG_LEVEL ?? 'fatal',
    ...github.env,
    ...options.env,
  };

  async function start() {
    const started = await serve(env);
    github.deliverTo(started.webhookUrl!);
    return started;
  }

  let app = await start();
  return {
    github,
    home,
    env,
    bot: () => app.bot,
    url: () => app.url!,
    restart: async (whileDown?: () => unknown) => {
      await app.close();
      await whileDown?.();
      app = await start();
    },
    async close() {
      await app.close();
      await removeFolder(home);
      await github.close();
    },
  };
}
