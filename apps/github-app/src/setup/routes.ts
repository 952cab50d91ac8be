import { fileRoutes } from '@muster/dashboard';
import type { Environment } from '@muster/engine';
import { messageOf, MusterError } from '@muster/events';
import { variableOf } from '@muster/models';
import { type Context, type Handler, Hono } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { z } from 'zod';
import { credentialsPath } from '../credentials.ts';
import type { SiteOptions } from '../server-options.ts';
import { readAddress } from './address.ts';
import { currentCeiling, saveCeiling } from './ceiling.ts';
import { door, originOf } from './door.ts';
import { type Form, type Page, render, SETUP } from './layout.ts';
import { collectApp } from './manifest.ts';
import { providerIn, tryKey } from './model.ts';
import { addressPage } from './pages/address.ts';
import { appPage } from './pages/app.ts';
import { ceilingPage } from './pages/ceiling.ts';
import { donePage } from './pages/done.ts';
import { modelPage } from './pages/model.ts';
import type { Progress } from './progress.ts';

const formSchema = z.record(z.string(), z.string().trim()).catch({});

interface Setup {
  env: Environment;
  site: SiteOptions;
  progress: Progress;
  becomeApp: () => Promise<void>;
}

/** Each step saves its answer, and the page shows the first step that has none. */
export function setupRoutes({ env, site, progress, becomeApp }: Setup): Hono {
  const { answers } = progress;
  const steps = door(answers.token);

  async function currentPage(context: Context, form: Form): Promise<Page> {
    const { address, app, model, state } = answers;
    if (!address) return addressPage(form, site, originOf(context));
    if (!app) return appPage(address, site, state, `${originOf(context)}${SETUP}/created`);
    const provider = providerIn(env);
    if (!model) return modelPage(form, app, provider && variableOf(provider));
    return ceilingPage(form.ceiling ?? String(await currentCeiling(env)), model);
  }

  /** A form from an older tab changes nothing, and one that is refused comes back as it was typed. */
  function step(isDue: () => boolean, take: (form: Form, context: Context) => Promise<Page | void>): Handler {
    return async (context: Context): Promise<Response> => {
      const form = formSchema.parse({ ...context.req.query(), ...(await context.req.parseBody()) });
      try {
        const page = isDue() ? await take(form, context) : undefined;
        return page ? await render(context, page) : context.redirect(SETUP, 303);
      } catch (error) {
        return render(context, { ...(await currentPage(context, form)), problem: messageOf(error) }, 422);
      }
    };
  }

  async function takeAddress(form: Form, context: Context): Promise<void> {
    progress.save({ address: await readAddress(form, site, originOf(context)) });
  }

  async function takeApp({ code, state = '' }: Form): Promise<void> {
    if (!code || !answers.address || !(await timingSafeEqual(state, answers.state)))
      throw new MusterError('That answer is not for the App that this page asked for. Create it from here.');
    progress.save({ app: await collectApp(code, answers.address, site) });
  }

  async function takeKey(form: Form): Promise<void> {
    progress.save({ model: await tryKey(form, env) });
  }

  async function takeCeiling({ ceiling = '' }: Form): Promise<Page | void> {
    const { address, app } = answers;
    if (!address || !app) return undefined;
    await saveCeiling(ceiling, env);
    await becomeApp();
    return donePage(app, address, credentialsPath(env));
  }

  const lacksApp = (): boolean => !answers.app;
  const lacksModel = (): boolean => answers.app !== undefined && !answers.model;
  const hasModel = (): boolean => answers.model !== undefined;
  const forgetAddress = async (): Promise<void> => progress.save({ address: undefined });

  steps.get('/', async (context) => render(context, await currentPage(context, {})));
  steps.post('/address', step(lacksApp, takeAddress));
  steps.post('/back', step(lacksApp, forgetAddress));
  steps.get('/created', step(lacksApp, takeApp));
  steps.post('/model', step(lacksModel, takeKey));
  steps.post('/ceiling', step(hasModel, takeCeiling));

  return new Hono({ strict: false })
    .get('/', (context) => context.redirect(SETUP))
    .get('/healthz', (context) => context.text('ok\n'))
    .route('/dashboard', fileRoutes())
    .route(SETUP, steps)
    .notFound((context) => context.text('Muster is not set up yet.\n', 503));
}
