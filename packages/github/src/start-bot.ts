import type { Engine } from '@muster/engine';
import { openBooks } from './books.ts';
import type { App, Bot } from './bot.ts';
import { followCi } from './ci/follow.ts';
import { githubHost } from './host.ts';
import { catchUp } from './inbox/catch-up.ts';
import { drainInbox } from './inbox/inbox.ts';
import { pollReactions } from './inbox/poll-reactions.ts';
import { job, workOn } from './jobs.ts';
import { carryOutDecision } from './publish/carry-out-decision.ts';
import { publishRun } from './publish/publish-run.ts';
import { postReply } from './publish/reply.ts';
import { wakeTroubled } from './troubles.ts';
import { checkInstallation } from './upkeep/check-installation.ts';
import { pruneRecords } from './upkeep/prune-records.ts';
import { keepDiskTidy } from './upkeep/tidy-disk.ts';
import { trimThread } from './upkeep/trim-thread.ts';

const RUNS_AT_ONCE = 8;

export function createBot(engine: Engine, app: App): Bot {
  const books = openBooks(engine.store);
  const host = githubHost(engine, app, books);
  return { app, engine, books, host, lifecycle: engine.lifecycle(host) };
}

/** Each kind of job has its own workers, so a control never waits behind a run. */
export async function startWorking(bot: Bot): Promise<AsyncDisposable> {
  const shellProblem = await bot.engine.shellProblem();
  if (shellProblem) bot.app.log.error({}, `No agent will be able to run a command. ${shellProblem}`);

  await bot.engine.store.queue.send([
    job('catch-up', 'app'),
    job('wake', 'troubled'),
    job('prune', 'records'),
  ]);
  await Promise.all([
    bot.lifecycle.work(bot.engine.operator.settings.runs_at_once ?? RUNS_AT_ONCE),
    workOn(bot, 'inbox', 16, drainInbox),
    workOn(bot, 'publish', 16, publishRun),
    workOn(bot, 'reply', 4, postReply),
    workOn(bot, 'decide', 4, carryOutDecision),
    workOn(bot, 'follow', 4, followCi),
    workOn(bot, 'poll', 4, pollReactions),
    workOn(bot, 'catch-up', 1, catchUp),
    workOn(bot, 'installation', 2, checkInstallation),
    workOn(bot, 'wake', 1, wakeTroubled),
    workOn(bot, 'trim', 1, trimThread),
    workOn(bot, 'prune', 1, pruneRecords),
  ]);
  return keepDiskTidy(bot);
}
