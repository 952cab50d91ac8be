import { expect, test } from 'vitest';
import { setUp } from './set-up.ts';

const annotation = {
  path: 'src/cart.js',
  start_line: 1,
  end_line: 1,
  annotation_level: 'failure',
  message: 'No',
} as const;
const button = { label: 'Apply', description: 'Apply the fix', identifier: 'apply' };

test('a check run gathers annotations, and has buttons once it is complete', async () => {
  const { rest, repository, pull, where, events, received } = await setUp();
  const output = { title: 'Receipt', summary: 'Cheap', annotations: [annotation] };
  const fields = { name: 'Muster', head_sha: pull.headSha, external_id: 'r1', actions: [button], output };
  const { data } = await rest.checks.create({ ...where, ...fields, status: 'in_progress' });
  const run = { ...where, check_run_id: data.id };
  const check = repository.botChecks()[0]!;
  expect(() => check.press('Apply')).toThrow('no button');

  await rest.checks.update({ ...run, conclusion: 'neutral', output });
  check.press('Apply', { as: 'admin' });
  expect((await rest.checks.get(run)).data).toMatchObject({
    status: 'completed',
    pull_requests: [{ number: 1 }],
  });
  expect((await rest.checks.listAnnotations(run)).data).toHaveLength(2);
  expect(await received()).toEqual(['check_run.completed', 'check_run.requested_action']);
  expect(events[1]?.payload).toMatchObject({
    requested_action: { identifier: 'apply' },
    sender: { login: 'admin' },
    check_run: { external_id: 'r1' },
  });
});

test('check runs past a limit are refused', async () => {
  const { rest, repository, pull, where } = await setUp();
  const faults = [
    { output: { title: 'Bytes, not characters', summary: 'é'.repeat(32_768) } },
    { output: { title: 'Many', summary: '', annotations: Array.from({ length: 51 }, () => annotation) } },
    { actions: [button, button, button, button] },
    { actions: [{ ...button, identifier: 'x'.repeat(21) }] },
    { status: 'completed' as const },
    { head_sha: 'a'.repeat(40) },
  ];
  for (const fault of faults) {
    const creating = rest.checks.create({ ...where, name: 'Muster', head_sha: pull.headSha, ...fault });
    await expect(creating).rejects.toMatchObject({ status: 422 });
  }
  expect(repository.checks()).toEqual([]);
});

test('a failed job has steps, a run, and a log on another origin', async () => {
  const { github, rest, pull, where } = await setUp();
  const { id, runId } = pull.addJob({
    command: 'node --test',
    output: 'not ok 1',
    labels: ['windows-latest'],
  });
  const job = { ...where, job_id: id };
  expect((await rest.checks.listForRef({ ...where, ref: pull.headSha })).data.check_runs).toMatchObject([
    { id, conclusion: 'failure', app: { slug: 'github-actions' } },
  ]);
  const { data } = await rest.actions.getJobForWorkflowRun(job);
  expect(data.labels).toEqual(['windows-latest']);
  expect(data.steps?.find((step) => step.conclusion === 'failure')?.name).toBe('Run node --test');
  expect((await rest.actions.getWorkflowRun({ ...where, run_id: runId! })).data.event).toBe('pull_request');

  const log = await rest.actions.downloadJobLogsForWorkflowRun(job);
  expect(log.data).toContain(
    `HEAD is now at ${pull.mergeSha?.slice(0, 7)} Merge ${pull.headSha} into ${pull.baseSha}`,
  );
  expect(log.data).toMatch(/\.\d{7}Z not ok 1\n\S+ ##\[error\]Process completed with exit code 1\./);
  expect(new URL(log.url).origin).not.toBe(github.url);
  expect((await fetch(log.url, { headers: { authorization: 'token any' } })).status).toBe(401);
  github.clock.advance(61_000);
  expect((await fetch(log.url)).status).toBe(403);
  pull.checks()[0]!.expireLog();
  await expect(rest.actions.downloadJobLogsForWorkflowRun(job)).rejects.toMatchObject({ status: 410 });
});

test('a rerun starts only the failed jobs again', async () => {
  const { rest, repository, where } = await setUp();
  const run = { ...where, run_id: repository.addJob({ command: 'npm test' }).runId! };
  const lint = repository.addJob({ name: 'lint', command: 'npm run lint', running: true });
  await expect(rest.actions.reRunWorkflowFailedJobs(run)).rejects.toMatchObject({ status: 403 });
  lint.finish({ conclusion: 'success' });
  await rest.actions.reRunWorkflowFailedJobs(run);
  expect((await rest.actions.listJobsForWorkflowRun(run)).data.jobs).toMatchObject([
    { name: 'test', status: 'in_progress', run_attempt: 2 },
    { name: 'lint', conclusion: 'success' },
  ]);
  repository.checks().at(-1)!.finish({ conclusion: 'success' });
  expect((await rest.actions.getWorkflowRun(run)).data.conclusion).toBe('success');
});

test('other CI reports through checks and statuses, which the App cannot change', async () => {
  const { rest, pull, where } = await setUp();
  const head = { ...where, ref: pull.branch };
  expect((await rest.repos.getCombinedStatusForRef(head)).data).toMatchObject({
    state: 'pending',
    total_count: 0,
  });
  pull.addStatus({ context: 'deploy', state: 'error' });
  expect((await rest.repos.getCombinedStatusForRef(head)).data.state).toBe('failure');

  const { id } = pull.addCheck({ name: 'build', summary: 'Broke', annotations: [annotation] });
  const run = { ...where, check_run_id: id };
  expect((await rest.checks.get(run)).data.output).toMatchObject({ summary: 'Broke', annotations_count: 1 });
  await expect(rest.checks.update({ ...run, conclusion: 'success' })).rejects.toMatchObject({ status: 403 });
  await expect(rest.actions.getJobForWorkflowRun({ ...where, job_id: id })).rejects.toMatchObject({
    status: 404,
  });
});
