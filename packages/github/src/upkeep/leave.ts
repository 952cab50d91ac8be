import { UNFINISHED } from '@muster/events';
import type { Departure } from '../books.ts';
import type { Bot } from '../bot.ts';
import { Later } from '../jobs.ts';
import { type Repo, repositoryKey } from '../origin.ts';

const STOPPING_MS = 500;

/**
 * Stops the repositories' runs, and then removes their code. A suspension can be lifted, so it spares what
 * people are still owed: results, and the changes in them.
 */
export async function leave(bot: Bot, repos: Repo[], reason: Departure['reason']): Promise<void> {
  let isStopping = false;
  for (const repo of repos) {
    const key = String(repo.id);
    const known = await bot.books.departures.get(key);
    if (known?.isCleared && known.reason === reason) continue;

    await bot.books.departures.set(key, { reason, isCleared: false });
    if (await stopRuns(bot, repo, reason)) {
      isStopping = true;
      continue;
    }
    await clear(bot, repo, reason);
    await bot.books.departures.set(key, { reason, isCleared: true });
    bot.app.log.info({ repository: repositoryKey(repo), reason }, 'A repository’s code has been removed.');
  }
  if (isStopping) throw new Later(STOPPING_MS);
}

/** True while any has yet to end. */
async function stopRuns(
  { engine, lifecycle }: Bot,
  repo: Repo,
  reason: Departure['reason'],
): Promise<boolean> {
  const unfinished = await engine.store.runs.list({
    repository: repositoryKey(repo),
    statuses: UNFINISHED,
  });
  const by = reason === 'suspended' ? 'the App’s suspension' : 'the App’s removal';
  for (const { id } of unfinished) await lifecycle.stop(id, by);
  return unfinished.length > 0;
}

async function clear(bot: Bot, repo: Repo, reason: Departure['reason']): Promise<void> {
  const repository = repositoryKey(repo);
  await bot.engine.workspaces.forget(repository);
  await bot.lifecycle.forget(repository, reason === 'removed' ? 'code' : 'detail');
  if (reason === 'removed') await dropRecords(bot, repo);
  await bot.engine.store.compact();
}

/** Those that hold people's words, or would have a job call GitHub. */
async function dropRecords({ books }: Bot, repo: Repo): Promise<void> {
  const repository = repositoryKey(repo);
  for (const { key } of await books.deliveries.list(`${repository}#`)) await books.deliveries.delete(key);
  for (const { key } of await books.branches.list(`${repository}/`)) await books.branches.delete(key);
  for (const book of [books.replies, books.watched]) {
    for (const { key, value } of await book.list('')) {
      if (value.thread.repo.id === repo.id) await book.delete(key);
    }
  }
}
