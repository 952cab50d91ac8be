import { type Engine, projectInstructions } from '@muster/engine';
import type { Host } from '@muster/lifecycle';
import type { Books } from './books.ts';
import { brief } from './briefing/brief.ts';
import type { Access } from './client.ts';
import { mirrorWith } from './git.ts';
import { job } from './jobs.ts';
import { currentOrigin } from './current-origin.ts';
import { configurationOf } from './repository-configuration.ts';

/** Events that come this close together become one edit. */
const PROGRESS_DELAY_MS = 1000;

export function githubHost(engine: Engine, access: Access, books: Books): Host {
  return {
    async open(spec) {
      const origin = await currentOrigin(books, spec);
      const { repo } = origin.thread;
      const { commit, base } = spec.source;
      const repository = await mirrorWith(engine, access, repo, [
        origin.configCommit,
        commit,
        ...(base ? [base] : []),
      ]);
      return {
        repository,
        brief: async (order) =>
          brief({ client: access.client(repo.installation), repository, spec, origin, ...order }),
        instructions: () => projectInstructions(repository, origin.configCommit),
        trustedCommit: origin.configCommit,
        registry: async () => (await configurationOf(engine, access, repo, origin.configCommit)).registry,
        canAsk: true,
      };
    },
    announce: ({ id }, urgent) => [job('publish', id, urgent ? 0 : PROGRESS_DELAY_MS)],
  };
}
