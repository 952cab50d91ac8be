import { addCheck, latest, updateCheck } from './checks.ts';
import { jobLog } from './job-log.ts';
import type { Annotation, Check, Conclusion, Job, Repository, WorkflowRun } from './model.ts';
import { Refusal } from './refusal.ts';

export interface JobResult {
  /** Default: `failure`. */
  conclusion?: Conclusion;
  /** What the command printed. */
  output?: string;
  /** Default: 1 for a failure. */
  exitCode?: number;
  annotations?: Annotation[];
  /** A whole log, in place of the generated one. */
  log?: string;
}

export interface JobOptions extends JobResult, Pick<Job, 'command' | 'shell' | 'env' | 'earlier'> {
  /** Default: `test`. */
  name?: string;
  /** Default: `Run <command>`. */
  stepName?: string;
  /** Jobs of one workflow on one commit share a run. Default: `CI`. */
  workflow?: string;
  /** Starts another run of the workflow, as editing or reopening a pull request can. */
  newRun?: boolean;
  /** Default: `ubuntu-latest`. */
  labels?: string[];
  /** Leave it in progress until `finish()`. */
  running?: boolean;
}

export type Trigger = Pick<WorkflowRun, 'event' | 'sha' | 'branch' | 'headRepository' | 'testedSha'>;

export function addJob(repository: Repository, trigger: Trigger, options: JobOptions): Check {
  const {
    command,
    shell,
    env,
    earlier,
    name = 'test',
    workflow = 'CI',
    labels = ['ubuntu-latest'],
  } = options;
  const run = runFor(repository, trigger, workflow, options.newRun);
  const stepName = options.stepName ?? `Run ${command.split('\n')[0]}`;
  const check = startJob(repository, name, { run, command, shell, env, earlier, stepName, labels });
  if (!options.running) finishJob(check, options);
  return check;
}

export function finishJob(check: Check, result: JobResult): void {
  const { conclusion = 'failure', output = '', annotations = [] } = result;
  const exitCode = result.exitCode ?? (conclusion === 'failure' ? 1 : 0);
  check.job!.log = result.log ?? jobLog(check, output, exitCode);
  check.annotations.push(...annotations);
  if (exitCode !== 0) {
    const message = `Process completed with exit code ${exitCode}.`;
    check.annotations.push({
      path: '.github',
      start_line: 1,
      end_line: 1,
      annotation_level: 'failure',
      message,
    });
  }
  updateCheck(check, { conclusion });
}

export function jobsOf(repository: Repository, run: WorkflowRun): Check[] {
  return latest(repository.checks.filter((check) => check.job?.run === run));
}

export function rerunFailedJobs(repository: Repository, run: WorkflowRun): void {
  const jobs = jobsOf(repository, run);
  if (jobs.some((job) => job.status !== 'completed'))
    throw new Refusal(403, 'This workflow is already running');
  const failed = jobs.filter((job) => job.conclusion !== 'success' && job.conclusion !== 'skipped');
  if (failed.length === 0) throw new Refusal(403, 'This workflow run cannot be retried');
  run.attempt += 1;
  for (const { name, job } of failed) startJob(repository, name, job!);
}

function startJob(
  repository: Repository,
  name: string,
  fields: Omit<Job, 'attempt' | 'log' | 'logExpired'>,
): Check {
  const job = { ...fields, attempt: fields.run.attempt, log: '', logExpired: false };
  return addCheck(
    repository,
    { app: 'github-actions', name, sha: job.run.sha, job },
    { status: 'in_progress' },
  );
}

function runFor(repository: Repository, trigger: Trigger, name: string, isNew = false): WorkflowRun {
  const { world, runs } = repository;
  const existing = runs.findLast((run) => run.name === name && run.testedSha === trigger.testedSha);
  if (existing && !isNew) return existing;
  const path = `.github/workflows/${name.toLowerCase().replaceAll(' ', '-')}.yml`;
  const createdAt = world.timestamp();
  const run = { ...trigger, id: world.nextId(), suiteId: world.nextId(), name, path, attempt: 1, createdAt };
  runs.push(run);
  return run;
}
