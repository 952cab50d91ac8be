import { jobPayload, runPayload } from '../payloads/actions.ts';
import { jobsOf, rerunFailedJobs } from '../state/jobs.ts';
import type { Check, WorkflowRun } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import type { World } from '../state/world.ts';
import {
  type Incoming,
  type Reply,
  type RepositoryCall,
  created,
  ok,
  paged,
  repositoryRoute,
} from './route.ts';

export const actionRoutes = [
  repositoryRoute('GET /actions/jobs/{job_id}', 'actions:read', (call) => ok(render(jobOf(call)))),
  repositoryRoute('GET /actions/jobs/{job_id}/logs', 'actions:read', (call) => {
    const { id, status, job } = jobOf(call);
    if (job?.logExpired) throw new Refusal(410, 'Gone');
    if (status !== 'completed') throw new Refusal(404, 'Not Found');
    const location = `${call.world.storageUrl}/job-logs.txt?job=${id}&expires=${call.world.now() + 60_000}`;
    return { status: 302, headers: { location } };
  }),
  repositoryRoute('GET /actions/runs', 'actions:read', (call) => {
    const { repository, query } = call;
    const runs = repository.runs.filter(({ sha }) => sha === (query.head_sha ?? sha)).toReversed();
    return paged(call, runs, (page) => ({
      total_count: runs.length,
      workflow_runs: page.map((run) => runPayload(repository, run)),
    }));
  }),
  repositoryRoute('GET /actions/runs/{run_id}', 'actions:read', (call) =>
    ok(runPayload(call.repository, runOf(call))),
  ),
  repositoryRoute('GET /actions/runs/{run_id}/jobs', 'actions:read', (call) => {
    const jobs = jobsOf(call.repository, runOf(call));
    return paged(call, jobs, (page) => ({ total_count: jobs.length, jobs: page.map(render) }));
  }),
  repositoryRoute('POST /actions/runs/{run_id}/rerun-failed-jobs', 'actions:write', (call) => {
    rerunFailedJobs(call.repository, runOf(call));
    return created({});
  }),
];

/** The storage host, which is another origin and does not take GitHub's tokens. */
export function serveLog(world: World, { url, headers }: Incoming): Reply {
  if (headers.authorization) return text(401, 'InvalidAuthenticationInfo');
  if (Number(url.searchParams.get('expires')) < world.now()) return text(403, 'AuthenticationFailed');
  const checks = world.repositories.flatMap((repository) => repository.checks);
  const job = checks.find(({ id }) => String(id) === url.searchParams.get('job'))?.job;
  return job ? text(200, job.log) : text(404, 'BlobNotFound');
}

function text(status: number, content: string): Reply {
  return { status, headers: { 'content-type': 'text/plain' }, bytes: Buffer.from(content) };
}

function render(check: Check): object {
  return jobPayload(check, check.job!);
}

function jobOf({ repository, params }: RepositoryCall): Check {
  return found(repository.checks.find(({ id, job }) => job && String(id) === params.job_id));
}

function runOf({ repository, params }: RepositoryCall): WorkflowRun {
  return found(repository.runs.find(({ id }) => String(id) === params.run_id));
}
