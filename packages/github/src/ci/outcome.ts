import { z } from 'zod';
import { type Client, unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { currentChecks } from './checks.ts';

const MOST_NAMES = 5;
const STATES = ['failed', 'running', 'unfinished', 'passed'] as const;

export const ciOutcomeSchema = z.object({
  /** `silent` when nothing has reported; `unfinished` when a check was cancelled or never ended. */
  status: z.enum([...STATES, 'silent']),
  /** A few of the checks that have that status, and their number. None while running, which spares an edit a job. */
  names: z.array(z.string()),
  count: z.number(),
});
export type CiOutcome = z.infer<typeof ciOutcomeSchema>;

/** By a check's conclusion or a commit status's state. A skipped or neutral check has tested nothing. */
const MEANINGS: Record<string, (typeof STATES)[number] | undefined> = {
  success: 'passed',
  failure: 'failed',
  error: 'failed',
  timed_out: 'failed',
  startup_failure: 'failed',
  pending: 'running',
  cancelled: 'unfinished',
  stale: 'unfinished',
  action_required: 'unfinished',
};

export function isFailure(conclusion: string | null): boolean {
  return MEANINGS[conclusion ?? 'pending'] === 'failed';
}

/** What every check but Muster's own says of a commit. Those `beingRerun` count as running until they are replaced. */
export async function readCiOutcome(
  client: Client,
  repo: Repo,
  { commit, ourSlug, beingRerun }: { commit: string; ourSlug: string; beingRerun: number[] },
): Promise<CiOutcome> {
  const [checks, combined] = await Promise.all([
    currentChecks(client, repo, commit),
    unlessRefused(
      client.rest.repos.getCombinedStatusForRef({ ...address(repo), ref: commit, per_page: 100 }),
    ),
  ]);
  const results = [
    ...checks
      .filter(({ app }) => app?.slug !== ourSlug)
      .map(({ id, name, conclusion }) => ({ name, word: beingRerun.includes(id) ? null : conclusion })),
    ...(combined?.data.statuses ?? []).map(({ context, state }) => ({ name: context, word: state })),
  ];
  const groups = Map.groupBy(results, ({ word }) => MEANINGS[word ?? 'pending']);
  const status = STATES.find((state) => groups.has(state)) ?? 'silent';
  const named = status === 'silent' || status === 'running' ? [] : (groups.get(status) ?? []);
  const names = named.map(({ name }) => name).toSorted();
  return { status, names: names.slice(0, MOST_NAMES), count: names.length };
}
