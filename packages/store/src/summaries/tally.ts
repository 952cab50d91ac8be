import { dayOf, type EventBody } from '@muster/events';
import { sql } from 'kysely';
import type { Sql } from '../database.ts';
import type { Dimension } from './summaries.ts';
import type { TallyColumns } from './tables.ts';

const NOTHING = {
  cost: 0,
  fresh: 0,
  cache_read: 0,
  cache_write: 0,
  output: 0,
  runs: 0,
  changes: 0,
  applied: 0,
};

const ADDED_TO = Object.fromEntries(
  Object.keys(NOTHING).map((column) => [column, sql.raw(`tallies.${column} + excluded.${column}`)]),
);

/** What a tally needs of a run's row, as it stands after the events. */
export const TALLIED = ['agent', 'model', 'person', 'repository', 'parent', 'decision', 'ended_at'] as const;

interface TalliedRun extends Record<Dimension | 'repository', string> {
  parent: string | null;
  decision: string | null;
  ended_at: number | null;
}

export async function tally(
  transaction: Sql,
  run: TalliedRun,
  bodies: EventBody[],
  at: number,
): Promise<void> {
  for (const body of bodies) {
    const amounts = amountsOf(body, run);
    if (!amounts) continue;

    // An Apply counts on the day of its change, so that no period has more applied than offered.
    const day = dayOf(amounts.applied ? (run.ended_at ?? at) : at);
    const names = { ...run, ...(body.type === 'model_charged' && { model: body.charge.model }) };
    const rows = (['agent', 'model', 'person'] as const).map((dimension): TallyColumns => {
      return { dimension, day, repository: run.repository, name: names[dimension], ...NOTHING, ...amounts };
    });
    await transaction
      .insertInto('tallies')
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(['dimension', 'day', 'repository', 'name']).doUpdateSet(ADDED_TO),
      )
      .execute();
  }
}

function amountsOf(body: EventBody, run: TalliedRun): Partial<typeof NOTHING> | undefined {
  if (body.type === 'run_queued') return { runs: 1 };
  if (body.type === 'subagent_end' && body.change && !run.parent) return { changes: 1 };
  if (body.type === 'decision_carried_out' && run.decision === 'apply') return { applied: 1 };
  if (body.type !== 'model_charged') return undefined;
  const { fresh, cacheRead, cacheWrite, output } = body.charge.usage;
  return { cost: body.charge.cost, fresh, cache_read: cacheRead, cache_write: cacheWrite, output };
}
