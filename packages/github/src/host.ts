import { type Engine, projectInstructions } from '@muster/engine';
import { MusterError } from '@muster/events';
import type { Host } from '@muster/lifecycle';
import type { Books } from './books.ts';
import type { App } from './bot.ts';
import { brief } from './briefing/brief.ts';
import { LockedOut } from './client.ts';
import { mirrorWith } from './git.ts';
import { job } from './jobs.ts';
import { currentOrigin } from './current-origin.ts';
import { isServed, notServed } from './owners.ts';
import { patience } from './patience.ts';
import { configurationOf } from './repository-configuration.ts';

/** Events that come this close together become one edit. */
const PROGRESS_DELAY_MS = 1000;

export function githubHost(engine: Engine, app: App, books: Books): Host {
  return {
    async open(spec) {
      const origin = await currentOrigin(books, spec);
      const { repo } = origin.thread;
      // Every run comes this way before it spends, whatever started it.
      if (!isServed(engine, app, repo)) throw new MusterError(notServed(repo));
      if ((await books.departures.get(String(repo.id)))?.isCleared)
        throw new LockedOut('it is suspended, or has been removed from this repository');
      const { commit, base } = spec.source;
      const repository = await mirrorWith(engine, app, repo, [
        origin.configCommit,
        commit,
        ...(base ? [base] : []),
      ]);
      return {
        repository,
        fetch: (commits) => mirrorWith(engine, app, repo, commits),
        brief: async (order) =>
          brief({ client: app.client(repo.installation), repository, spec, origin, ...order }),
        instructions: () => projectInstructions(repository, origin.configCommit),
        trustedCommit: origin.configCommit,
        registry: async () => (await configurationOf(engine, app, repo, origin.configCommit)).registry,
        canAsk: true,
      };
    },
    patience,
    announce: ({ id, repository }, urgent) => [
      { ...job('publish', id, urgent ? 0 : PROGRESS_DELAY_MS), group: repository },
    ],
  };
}
