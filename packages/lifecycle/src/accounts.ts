import { type Account, type Micros, MusterError, type RunSpec } from '@muster/events';
import type { TokenAccount } from '@muster/models';
import type { Store } from '@muster/store';

/** Enough for a report and a review of the longest run, so a large ceiling is not left a quarter unused. */
const MOST_HELD_BACK = 1_000_000;

/** What work may not touch, so that the report and the review can still be paid for. */
export function heldBack({ role, ceiling }: Pick<RunSpec, 'role' | 'ceiling'>): Micros {
  // A team writes no report, and its card already sets a tenth aside for merging and review.
  if (role === 'team') return Math.floor(ceiling / 20);
  return role === 'reviewer' ? 0 : Math.min(Math.floor(ceiling / 4), MOST_HELD_BACK);
}

/** The most that a child of this run could spend, as things stand. */
export async function affordableCeiling(store: Store, spec: RunSpec): Promise<Micros> {
  const [own] = await store.ledger().balances([runAccount(spec)]);
  const left = (own?.available ?? 0) - heldBack(spec);
  if (left <= 0) throw new MusterError('Too little of your budget is left to start another agent.');
  return left;
}

export function runAccount(
  { id, ceiling }: Pick<RunSpec, 'id' | 'ceiling'>,
  label: string = 'its cost ceiling',
): Account {
  return { id: `run:${id}`, label, ceiling };
}

/** Every ceiling that a run's spending counts against at this moment. */
export function accountsOf(spec: RunSpec, now: Date = new Date()): Account[] {
  const ancestors = spec.ancestors.map((ancestor) =>
    runAccount(ancestor, 'its share of its parent’s ceiling'),
  );
  return [runAccount(spec), ...ancestors, ...sharedAccounts(spec, now)];
}

/** The ceilings on tokens, its own and its ancestors'. A quarter of each is kept for that run's report and review. */
export function tokenAccountsOf(spec: RunSpec, purpose: 'work' | 'report'): TokenAccount[] {
  const { id, agent, ancestors, role } = spec;
  return [{ id, tokens: agent.tokenCeilings }, ...ancestors].flatMap((run, depth) => {
    const isKept = depth === 0 ? purpose === 'work' && agent.tools.length > 0 : role !== 'reviewer';
    const label = depth === 0 ? 'its ceiling' : 'its parent’s ceiling';
    return (['input', 'output', 'total'] as const).flatMap((counts) => {
      const ceiling = run.tokens?.[counts];
      if (ceiling === undefined) return [];
      const holdBack = isKept ? Math.floor(ceiling / 4) : 0;
      return { id: `tokens:${run.id}:${counts}`, label, ceiling, counts, holdBack };
    });
  });
}

export function sharedAccounts({ source, policy }: Pick<RunSpec, 'source' | 'policy'>, now: Date): Account[] {
  if (!source.installation) return [];
  const today = Temporal.Instant.fromEpochMilliseconds(now.getTime()).toZonedDateTimeISO('UTC').toPlainDate();
  const daily = (kind: string, label: string, ceiling: Micros): Account => ({
    id: `${kind}:${source.repository}:${today.toString()}`,
    label,
    ceiling,
    resetsAt: startOf(today.add({ days: 1 })),
  });
  const { ruleDayCost } = policy;
  return [
    ...(ruleDayCost === undefined ? [] : [daily('rules', 'the daily ceiling for rules', ruleDayCost)]),
    daily('repository', 'this repository’s daily ceiling', policy.repositoryDayCost),
    {
      id: `installation:${source.installation}:${today.toPlainYearMonth().toString()}`,
      label: 'this installation’s monthly ceiling',
      ceiling: policy.installationMonthCost,
      resetsAt: startOf(today.with({ day: 1 }).add({ months: 1 })),
    },
  ];
}

function startOf(day: Temporal.PlainDate): string {
  return day.toZonedDateTime('UTC').toInstant().toString({ smallestUnit: 'millisecond' });
}
