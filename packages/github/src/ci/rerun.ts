import { messageOf, MusterError, type RunState, shortSha } from '@muster/events';
import type { Bot } from '../bot.ts';
import { isRefusal } from '../client.ts';
import { address, type Thread } from '../origin.ts';
import { writeInTurn } from '../publish/outbox.ts';
import { publishAgain, updatePublication } from '../publish/publication.ts';
import { currentChecks, isActionsJob } from './checks.ts';
import { startFollowing } from './follow.ts';
import { isFailure } from './outcome.ts';

const LACKS_PERMISSION =
  'The App needs the Actions write permission to rerun jobs. Its owner can grant that under the App’s Permissions & events, and an admin then accepts it for this installation. Until then, press Re-run failed jobs on the Checks tab.';

/** Reruns the Actions jobs that failed on a run's commit, and follows them. Gives the problem, which its comment shows too. */
export async function rerunFailedJobs(
  bot: Bot,
  thread: Thread,
  state: RunState,
  by: string,
): Promise<string | undefined> {
  const problem = await rerun(bot, thread, state).catch((error: unknown) => {
    if (error instanceof MusterError) return error.message;
    if (!isRefusal(error)) throw error;
    const isForbidden = /not accessible by integration/i.test(error.message);
    return isForbidden ? LACKS_PERMISSION : `GitHub would not rerun the jobs: ${messageOf(error)}`;
  });
  await updatePublication(bot, state.id, { rerun: { by, problem } });
  await publishAgain(bot, state.id);
  return problem;
}

async function rerun(bot: Bot, { repo, number }: Thread, { id, spec }: RunState): Promise<undefined> {
  const { commit } = spec.source;
  const client = bot.app.client(repo.installation);
  const [pull, checks] = await Promise.all([
    client.rest.pulls.get({ ...address(repo), pull_number: number }),
    currentChecks(client, repo, commit),
  ]);
  // In a concurrency group, rerunning an old commit would cancel the jobs of the new one.
  if (pull.data.head.sha !== commit)
    throw new MusterError(`The pull request has moved on from ${shortSha(commit)}, so nothing was rerun.`);

  const jobs = checks.filter(isActionsJob);
  const failed = jobs.filter(({ conclusion }) => isFailure(conclusion));
  if (failed.length === 0) {
    const isRerunning =
      (await bot.books.publications.get(id))?.ci && jobs.some(({ conclusion }) => !conclusion);
    if (isRerunning) return;
    throw new MusterError(`No GitHub Actions job is failing on ${shortSha(commit)}, so nothing was rerun.`);
  }

  // Each workflow run is a check suite, and any one of its jobs leads to it.
  for (const job_id of new Map(failed.map((check) => [check.check_suite?.id, check.id])).values()) {
    const { run_id } = (await client.rest.actions.getJobForWorkflowRun({ ...address(repo), job_id })).data;
    await writeInTurn(bot, { repo, priority: 'result', subject: `rerun/${run_id}` }, ({ rest }) =>
      rest.actions.reRunWorkflowFailedJobs({ ...address(repo), run_id }),
    );
  }
  await startFollowing(bot, repo, id, { commit, beingRerun: failed.map((check) => check.id) });
}
