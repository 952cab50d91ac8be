import { digest, failureSignature } from '@muster/digest';
import { type Check, clip, plural, untrusted } from '@muster/events';
import PQueue from 'p-queue';
import { type CheckRun, currentChecks, isActionsJob } from '../ci/checks.ts';
import { type Client, unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { failedStepOf } from './failed-step.ts';
import { fetchJobLog } from './job-log.ts';
import type { Section } from './section.ts';
import { declaredSteps, jobsLike, type WorkflowJob } from './workflows.ts';

const MOST_LOGS_READ = 24;
const MOST_FAILURES_SHOWN = 4;
const LOGS_AT_ONCE = 6;
const MOST_ANNOTATIONS = 20;
/** A failure in fewer bytes than this is not worth showing beside another. */
const LEAST_A_FAILURE = 1500;
const BYTES_A_TOKEN = 4;

/** One way of failing, which any number of jobs may share. */
interface Failure {
  jobs: string[];
  /** What ran. Jobs that fail alike may differ in this. */
  heading?: string;
  text: string;
  check?: Check;
  mergedWith?: string;
  isLogLost?: boolean;
}

export interface CiState {
  failures: Failure[];
  unread: string[];
  running: string[];
}

interface Ci {
  client: Client;
  repo: Repo;
  workflowJobs(): Promise<WorkflowJob[]>;
}

export async function findFailures(ci: Ci, ref: string): Promise<CiState> {
  const { client, repo } = ci;
  const [checks = [], statuses] = await Promise.all([
    unlessRefused(currentChecks(client, repo, ref)),
    unlessRefused(client.rest.repos.getCombinedStatusForRef({ ...address(repo), ref, per_page: 100 })),
  ]);
  const failed = checks.filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out');
  const reads = failed.slice(0, MOST_LOGS_READ).map((check) => () => readFailure(ci, check));
  const failures = await new PQueue({ concurrency: LOGS_AT_ONCE }).addAll(reads);

  const others = statuses?.data.statuses ?? [];
  for (const { context, state, description } of others) {
    if (state === 'failure' || state === 'error')
      failures.push({ jobs: [context], text: description ?? 'It gave no details.' });
  }
  return {
    failures: mergeAlike(failures),
    unread: failed.slice(MOST_LOGS_READ).map(({ name }) => name),
    running: [
      ...checks.filter(({ status }) => status !== 'completed').map(({ name }) => name),
      ...others.filter(({ state }) => state === 'pending').map(({ context }) => context),
    ],
  };
}

export function describeFailures({ failures, unread, running }: CiState, room: number): Section {
  const count = Math.min(failures.length, MOST_FAILURES_SHOWN, Math.ceil(room / LEAST_A_FAILURE));
  const share = room / count;
  const fitted = failures.slice(0, count).map(({ jobs, heading, text }) => {
    const title = [`Failed: ${names(jobs)}`, heading && clip(heading, Math.ceil(share / 4))]
      .filter(Boolean)
      .join('\n');
    const fits = Buffer.byteLength(title + text) <= share;
    const maxTokens = (share - title.length) / BYTES_A_TOKEN;
    return { text: `${title}\n${fits ? text : digest(text, { maxTokens }).text}`, fits };
  });
  const shown = fitted.map(({ text }) => text);
  const others = [...failures.slice(count).flatMap(({ jobs }) => jobs), ...unread];
  const parts = [
    ...shown,
    ...(others.length > 0 ? [`Also failed: ${names(others)}`] : []),
    ...(running.length > 0 ? [`Still running: ${names(running)}`] : []),
  ];
  return {
    text: parts.length > 0 ? `## CI\n\n${untrusted(parts.join('\n\n'))}` : undefined,
    isCut: count < Math.min(failures.length, MOST_FAILURES_SHOWN) || fitted.some(({ fits }) => !fits),
  };
}

/** What the maintainer should know that the agent could not see. */
export function gapsIn({ failures, running }: CiState): string[] {
  const lost = failures.filter(({ isLogLost }) => isLogLost).flatMap(({ jobs }) => jobs);
  return [
    ...(lost.length > 0
      ? [`The log of ${names(lost)} has expired or cannot be read. Rerun the job for a fresh one.`]
      : []),
    ...(running.length > 0 ? [`Still running when this began: ${names(running)}.`] : []),
  ];
}

async function readFailure(ci: Ci, check: CheckRun): Promise<Failure> {
  const { client, repo } = ci;
  const isActions = isActionsJob(check);
  const logged = isActions ? await readJob(ci, check) : undefined;
  if (logged) return logged;

  const request = { ...address(repo), check_run_id: check.id, per_page: MOST_ANNOTATIONS };
  const annotations =
    check.output.annotations_count > 0
      ? await unlessRefused(client.rest.checks.listAnnotations(request))
      : undefined;
  const lines = [
    isActions && 'Its log has expired or cannot be read. Run the project’s checks to see the failure.',
    check.output.title,
    ...(annotations?.data ?? []).map(
      ({ path, start_line, message }) => `${path}:${start_line} ${clip(message ?? '', 500)}`,
    ),
    check.output.summary && clip(check.output.summary, 2000),
    check.output.text && clip(check.output.text, 4000),
  ];
  return { jobs: [check.name], text: lines.filter(Boolean).join('\n'), isLogLost: isActions };
}

async function readJob(ci: Ci, check: CheckRun): Promise<Failure | undefined> {
  const log = await fetchJobLog(ci.client, ci.repo, check.id);
  if (!log) return undefined;
  const scripts = log.steps.map(({ script }) => script).filter(Boolean);
  const job = await amongTied(ci, check, jobsLike(await ci.workflowJobs(), check.name, scripts));
  const step = failedStepOf(log, job ? declaredSteps(job, check.name, scripts) : []);
  if (!step) return undefined;
  const text = [step.output, step.context].filter(Boolean).join('\n');
  return { jobs: [check.name], heading: step.heading, text, check: step.check, mergedWith: log.mergedWith };
}

/** The workflows of a monorepo may differ in nothing but their folder, and then only GitHub knows which one ran. */
async function amongTied(
  { client, repo }: Ci,
  check: CheckRun,
  jobs: WorkflowJob[],
): Promise<WorkflowJob | undefined> {
  const runId = /\/runs\/(\d+)\/job/.exec(check.html_url ?? '')?.[1];
  if (jobs.length < 2 || !runId) return jobs[0];
  const run = await unlessRefused(
    client.rest.actions.getWorkflowRun({ ...address(repo), run_id: Number(runId) }),
  );
  return jobs.find(({ path }) => path === run?.data.path.split('@')[0]) ?? jobs[0];
}

/** Of jobs that fail alike, one from Linux speaks for the rest, since the sandbox can repeat it. */
function mergeAlike(failures: Failure[]): Failure[] {
  const isElsewhere = ({ check }: Failure): number =>
    check ? Number((check.platform ?? 'linux') !== 'linux') : 2;
  // Two commands that fail without a word have nothing else to tell them apart.
  const likeness = ({ heading, text }: Failure): string =>
    /\n/.test(text) ? failureSignature(text) : `${heading}\n${text}`;
  const ordered = failures.toSorted((first, second) => isElsewhere(first) - isElsewhere(second));
  return [...Map.groupBy(ordered, likeness).values()].flatMap(([first, ...rest]) =>
    first ? [{ ...first, jobs: [first, ...rest].flatMap(({ jobs }) => jobs) }] : [],
  );
}

function names(jobs: string[]): string {
  const rest = jobs.length > 5 ? ` and ${plural(jobs.length - 5, 'more job')}` : '';
  return `${jobs.slice(0, 5).join(', ')}${rest}`;
}
