import { onTestFinished, vi } from 'vitest';
import { type Script, startScriptedModel } from '../models/scripted-model.ts';
import { type AppOptions, startApp } from '../support/app.ts';
import { isReview } from '../support/scripts.ts';
import { BROKEN_CART, BROKEN_SHOP, runAsCi, SHOP } from '../support/shop.ts';

export interface WorldOptions extends Partial<AppOptions> {
  /** Added to the shop, on its default branch. */
  files?: Record<string, string>;
  /** The repository's muster.yml. */
  settings?: string;
}

/** The App, a scripted model and the shop's repository, all closed when the test ends. */
export async function openWorld(script: Script, options: WorldOptions = {}) {
  const model = await startScriptedModel(script);
  const app = await startApp({ ...options, env: { ...model.env, ...options.env } });
  onTestFinished(() => app.close().finally(() => model.close()));

  const { github } = app;
  const settings = options.settings === undefined ? {} : { '.github/muster.yml': options.settings };
  const repository = github.createRepository({
    files: { ...SHOP, ...settings, ...options.files } as Record<string, string>,
  });
  type Thread = ReturnType<typeof repository.openIssue>;

  return {
    ...app,
    model,
    repository,
    /** The requests of agents, without their reviewers'. */
    agentRequests: () => model.requests.filter((request) => !isReview(request)),

    /** A pull request that breaks the cart, with the red check that CI would give it. */
    failingPull(pullOptions: { fork?: boolean } = {}) {
      const pull = repository.openPullRequest({
        title: 'Tidy the cart',
        files: { 'src/cart.js': BROKEN_CART },
        ...pullOptions,
      });
      const job = pull.addJob(runAsCi(BROKEN_SHOP));
      return Object.assign(pull, { job });
    },

    /** Waits for a comment of Muster's that holds this text. */
    said: (thread: Pick<Thread, 'botComment'>, text: string) => github.until(() => thread.botComment(text)),

    /** Waits for the thread's nth finished run, counting from 1. */
    result: (thread: Pick<Thread, 'botComments'>, nth = 1, timeoutMs?: number) =>
      github.until(() => thread.botComments().filter(({ body }) => body.includes('[receipt]'))[nth - 1], {
        timeoutMs,
      }),

    /** Waits until every delivery so far has been acted on, so that a test can show that nothing came of it. */
    settled: async () => {
      await github.delivered();
      await vi.waitUntil(
        async () => (await app.bot().books.deliveries.list('')).every(({ value }) => !value.signal),
        30_000,
      );
    },

    runs: () => app.bot().engine.store.runs.list({ parent: null }),
  };
}
