import { failureSignature } from '@muster/digest';
import { type Check, clip, plural, untrusted } from '@muster/events';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import PQueue from 'p-queue';
import { type Client, unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { readJobLog } from './job-log.ts';

const MOST_LOGS_READ = 24;
const MOST_FAILURES_SHOWN = 4;
const LOGS_AT_ONCE = 6;
const MOST_ANNOTATIONS = 20;

type CheckRun = RestEndpointMethodTypes['checks']['listForRef']['response']['data']['check_runs'][number];

/** One way of failing, which any number of jobs may share. */
export interface Failure {
  jobs: string[];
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

export async function findFailures(client: Client, repo: Repo, ref: string): Promise<CiState> {
  const [checks = [], statuses] = await Promise.all([
    unlessRefused(client.paginate(client.rest.checks.listForRef, { ...address(repo), ref, per_page: 100 })),
    unlessRefused(client.rest.repos.getCombinedStatusForRef({ ...address(repo), ref, per_page: 100 })),
  ]);
  const failed = checks.filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out');
  const reads = failed.slice(0, MOST_LOGS_READ).map((check) => () => readFailure(client, repo, check));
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

export function describeFailures({ failures, unread, running }: CiState): string | undefined {
  const shown = failures
    .slice(0, MOST_FAILURES_SHOWN)
    .map(({ jobs, text }) => `Failed: ${names(jobs)}\n${text}`);
  const others = [...failures.slice(MOST_FAILURES_SHOWN).flatMap(({ jobs }) => jobs), ...unread];
  const parts = [
    ...shown,
    ...(others.length > 0 ? [`Also failed: ${names(others)}`] : []),
    ...(running.length > 0 ? [`Still running: ${names(running)}`] : []),
  ];
  return parts.length > 0 ? `## CI\n\n${untrusted(parts.join('\n\n'))}` : undefined;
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

async function readFailure(client: Client, repo: Repo, check: CheckRun): Promise<Failure> {
  const isActions = check.app?.slug === 'github-actions';
  const log = isActions ? await readJobLog(client, repo, check.id) : undefined;
  if (log) return { jobs: [check.name], ...log };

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

/** Of jobs that fail alike, one from Linux speaks for the rest, since the sandbox can repeat it. */
function mergeAlike(failures: Failure[]): Failure[] {
  const isElsewhere = ({ check }: Failure): number => Number((check?.platform ?? 'linux') !== 'linux');
  const ordered = failures.toSorted((first, second) => isElsewhere(first) - isElsewhere(second));
  return [...Map.groupBy(ordered, ({ text }) => failureSignature(text)).values()].flatMap(
    ([first, ...rest]) => (first ? [{ ...first, jobs: [first, ...rest].flatMap(({ jobs }) => jobs) }] : []),
  );
}

function names(jobs: string[]): string {
  const rest = jobs.length > 5 ? ` and ${plural(jobs.length - 5, 'more job')}` : '';
  return `${jobs.slice(0, 5).join(', ')}${rest}`;
}
