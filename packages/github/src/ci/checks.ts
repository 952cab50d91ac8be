import type { RestEndpointMethodTypes } from '@octokit/rest';
import { type Client, unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';

export type CheckRun =
  RestEndpointMethodTypes['checks']['listForRef']['response']['data']['check_runs'][number];

export function isActionsJob({ app }: CheckRun): boolean {
  return app?.slug === 'github-actions';
}

/**
 * A commit's checks as they now stand. Editing or reopening a pull request can start a workflow again, and GitHub
 * then goes on listing the old run's failed and cancelled jobs beside the new run's.
 */
export async function currentChecks(client: Client, repo: Repo, commit: string): Promise<CheckRun[]> {
  const page = { ...address(repo), per_page: 100 };
  const checks = await client.paginate(client.rest.checks.listForRef, { ...page, ref: commit });
  const jobs = checks.filter(isActionsJob);
  if (new Set(jobs.map(({ name }) => name)).size === jobs.length) return checks;

  // Jobs of different workflows may share a name, and only their runs tell them apart.
  const runs = await unlessRefused(
    client.paginate(client.rest.actions.listWorkflowRunsForRepo, { ...page, head_sha: commit }),
  );
  const runOfSuite = new Map(runs?.map((run) => [run.check_suite_id, run]));
  const ran = jobs.flatMap((job) => {
    const run = runOfSuite.get(job.check_suite?.id);
    return run ? [{ job, runId: run.id, series: `${run.workflow_id} ${run.event}` }] : [];
  });
  // A later run that skipped a job has not tested it.
  const replaced = ran.filter((old) =>
    ran.some(
      ({ job, runId, series }) =>
        series === old.series &&
        runId > old.runId &&
        job.conclusion !== 'skipped' &&
        (job.name === old.job.name || old.job.conclusion === 'cancelled'),
    ),
  );
  return checks.filter((check) => !replaced.some(({ job }) => job === check));
}
