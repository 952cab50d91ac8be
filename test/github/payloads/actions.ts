import { jobsOf } from '../state/jobs.ts';
import type { Check, Job, Repository, WorkflowRun } from '../state/model.ts';
import { links, nodeId } from './accounts.ts';
import { checkUrl, pullsAt } from './checks.ts';
import { apiUrl, repositoryPayload, webUrl } from './repositories.ts';

export function jobPayload(check: Check, { run, attempt, labels, stepName }: Job) {
  const { repository, id, status, conclusion } = check;
  const times = { started_at: check.startedAt, completed_at: check.completedAt };
  const passed = { status: 'completed', conclusion: 'success' };
  const steps = [
    { name: 'Set up job', ...passed },
    { name: 'Run actions/checkout@v5', ...passed },
    { name: stepName, status, conclusion },
    { name: 'Complete job', ...(conclusion ? passed : { status: 'queued', conclusion: null }) },
  ];
  return {
    id,
    node_id: nodeId('CR', id),
    name: check.name,
    run_id: run.id,
    run_attempt: attempt,
    workflow_name: run.name,
    head_sha: run.sha,
    head_branch: run.branch,
    status,
    conclusion,
    created_at: check.startedAt,
    ...times,
    steps: steps.map((step, index) => ({ ...step, ...times, number: index + 1 })),
    labels,
    runner_id: 1,
    runner_name: 'GitHub Actions 1',
    runner_group_id: 0,
    runner_group_name: 'GitHub Actions',
    url: `${apiUrl(repository)}/actions/jobs/${id}`,
    html_url: checkUrl(check),
    run_url: `${apiUrl(repository)}/actions/runs/${run.id}`,
    check_run_url: `${apiUrl(repository)}/check-runs/${id}`,
  };
}

export function runPayload(repository: Repository, run: WorkflowRun) {
  const url = `${apiUrl(repository)}/actions/runs/${run.id}`;
  const jobs = jobsOf(repository, run);
  const finished = jobs.every((job) => job.status === 'completed');
  const worst = jobs.find((job) => job.conclusion !== 'success' && job.conclusion !== 'skipped');
  const { tree, message, author, committer } = repository.git.readCommit(run.sha);
  return {
    id: run.id,
    node_id: nodeId('WFR', run.id),
    name: run.name,
    path: run.path,
    event: run.event,
    display_title: message.split('\n')[0],
    workflow_id: repository.runs.find((each) => each.path === run.path)?.id,
    check_suite_id: run.suiteId,
    run_number: repository.runs.indexOf(run) + 1,
    run_attempt: run.attempt,
    status: finished ? 'completed' : 'in_progress',
    conclusion: finished ? (worst?.conclusion ?? 'success') : null,
    head_sha: run.sha,
    head_branch: run.branch,
    head_commit: { id: run.sha, tree_id: tree, message, timestamp: committer.date, author, committer },
    head_repository: repositoryPayload(run.headRepository),
    repository: repositoryPayload(repository),
    pull_requests: pullsAt(repository, run.sha),
    created_at: run.createdAt,
    updated_at: run.createdAt,
    url,
    html_url: `${webUrl(repository)}/actions/runs/${run.id}`,
    ...links(url, 'jobs logs check_suite cancel rerun artifacts workflow'),
  };
}
