import { isDeepStrictEqual } from 'node:util';
import { DAY_MS } from '@muster/events';
import type { JobAttempt } from '@muster/store';
import type { Bot } from '../bot.ts';
import { unlessMissing } from '../client.ts';
import { toRepo } from '../inbox/payloads.ts';
import { Later } from '../jobs.ts';
import { address, type Repo } from '../origin.ts';
import { wakeTroubled } from '../troubles.ts';
import { leave } from './leave.ts';

/** Learns from GitHub which repositories an installation has and what they are called, and leaves the others. */
export async function checkInstallation(bot: Bot, { key }: JobAttempt): Promise<void> {
  const installation = Number(key);
  const { app, books } = bot;
  const found = await unlessMissing(app.itself.rest.apps.getInstallation({ installation_id: installation }));
  const isSuspended = Boolean(found?.data.suspended_at);
  const listed = found && !isSuspended ? await listRepositories(bot, installation) : new Map<number, Repo>();

  const lost: Repo[] = [];
  for (const { value: known } of await books.repositories.list('')) {
    const current = listed.get(known.id);
    if (current) {
      await welcome(bot, known, current);
    } else if (known.installation === installation && (isSuspended || !(await isInstalledOn(bot, known)))) {
      lost.push(known);
    }
  }
  await leave(bot, lost, isSuspended ? 'suspended' : 'removed');
  // In case a webhook about it is lost for good.
  if (found) throw new Later(DAY_MS);
}

async function welcome(bot: Bot, known: Repo, current: Repo): Promise<void> {
  const { repositories, departures } = bot.books;
  const key = String(current.id);
  if (!isDeepStrictEqual(known, current)) await repositories.set(key, current);
  if (!(await departures.get(key))) return;
  await departures.delete(key);
  await wakeTroubled(bot);
}

async function listRepositories({ app }: Bot, installation: number): Promise<Map<number, Repo>> {
  const repositories = await app
    .client(installation)
    .paginate('GET /installation/repositories', { per_page: 100 });
  return new Map(repositories.map((repository) => [repository.id, toRepo(repository, installation)]));
}

/** Erasing cannot be undone, and a list that changes between its pages can leave one out. */
async function isInstalledOn({ app }: Bot, repo: Repo): Promise<boolean> {
  const found = await unlessMissing(app.itself.rest.apps.getRepoInstallation(address(repo)));
  if (found?.data.id !== repo.installation) return false;
  // The name may have passed to another repository.
  const named = await unlessMissing(app.client(repo.installation).rest.repos.get(address(repo)));
  return named?.data.id === repo.id;
}
