import { type Environment, readOperator } from '@muster/engine';
import { Hono } from 'hono';
import { saveCredentials, setIn, withCredentials } from '../credentials.ts';
import { listen, type Listener } from '../http/listen.ts';
import { type RunningApp, serve } from '../serve.ts';
import { siteOptions } from '../server-options.ts';
import type { Started, StartOptions } from '../start.ts';
import { entrance } from './door.ts';
import { openProgress } from './progress.ts';
import { setupRoutes } from './routes.ts';

/** The App's key is for this GitHub alone, and its runs are in this database, wherever Muster is next started. */
const KEPT = ['GHE_HOST', 'GHE_PROTOCOL', 'GITHUB_API_URL', 'WEBHOOK_PATH', 'DATABASE_URL'];

/** Serves the guided page, and then the App in its place, without letting go of the port. */
export async function guide(env: Environment, { role, tell }: StartOptions): Promise<Started> {
  const site = siteOptions(env);
  const progress = openProgress((await readOperator(env)).home);
  const setup = setupRoutes({ env, site, progress, becomeApp });
  let routes = setup;
  let starting: Promise<RunningApp> | undefined;
  let app: RunningApp | undefined;

  const whicheverIsCurrent = new Hono().all('*', (context) => routes.fetch(context.req.raw, context.env));
  const listener = await listen(whicheverIsCurrent, site.HOST, site.PORT);

  async function lendListener(appRoutes: Hono): Promise<Listener> {
    routes = appRoutes;
    return {
      url: listener.url,
      async [Symbol.asyncDispose]() {
        // An App that fails to start hands the port back, so that the page can say why.
        if (app) await listener[Symbol.asyncDispose]();
        else routes = setup;
      },
    };
  }

  async function becomeApp(): Promise<void> {
    const { app: created, model } = progress.answers;
    const variables = { ...setIn(env, KEPT), ...created?.variables, ...model?.variables };
    saveCredentials(env, variables);
    progress.erase();
    starting ??= serve(withCredentials(env, variables), role, lendListener);
    app = await starting.finally(() => (starting = undefined));
    tell(`Set-up is done. Install the App at ${created?.url}/installations/new, then comment /agents.`);
  }

  const origin = site.PUBLIC_URL ?? listener.url.replace(/\/\/(?:0\.0\.0\.0|\[::\]):/, '//localhost:');
  tell(`Set Muster up at ${origin}${entrance(progress.answers.token)}`);
  tell('Keep that link to yourself. It works until set-up is done.');
  return {
    async close() {
      await starting?.catch(() => undefined);
      await (app ? app.close() : listener[Symbol.asyncDispose]());
    },
  };
}
