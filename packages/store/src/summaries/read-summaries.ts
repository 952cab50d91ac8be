import { DAY_MS, questionSchema, UNFINISHED } from '@muster/events';
import { type AliasedRawBuilder, type Selectable, type SelectQueryBuilder, sql } from 'kysely';
import type { Database } from '../database.ts';
import type { Tables } from '../tables.ts';
import type { Dimension, Period, RunSummary, Summaries, SummaryFilter } from './summaries.ts';

type Runs = SelectQueryBuilder<Tables, 'runs', object>;

const BATCH = 1000;

export function readSummaries({ sql: database, findText }: Database): Summaries {
  const runs = database.selectFrom('runs');
  const tallies = (
    { repositories, fromDay }: Period,
    dimension: Dimension,
  ): SelectQueryBuilder<Tables, 'tallies', object> =>
    database
      .selectFrom('tallies')
      .where('dimension', '=', dimension)
      .where('day', '>=', fromDay)
      .where('repository', 'in', orNone(repositories));

  return {
    async list(filter) {
      const families = matching(runs, filter, findText).select('family').distinct().orderBy('family', 'desc');
      const members = runs.where('family', 'in', families.limit(filter.limit));
      return read(members.orderBy('family', 'desc'));
    },
    find: (ids) => read(runs.where('id', 'in', orNone(ids))),
    family: (family) => read(runs.where('family', '=', family)),

    async unfinished(repositories) {
      // There are few. Given the repositories too, SQLite would walk their index instead.
      const summaries = await read(runs.where('status', 'in', UNFINISHED));
      return summaries.filter(({ repository }) => repositories.includes(repository));
    },

    async *during({ repositories, fromDay }) {
      const queued = within(runs, repositories).where('created_at', '>=', fromDay * DAY_MS);
      for (let after = 0; ;) {
        const batch = queued.where('position', '>', after).orderBy('position').limit(BATCH);
        const rows = await batch.selectAll().execute();
        const last = rows.at(-1);
        if (!last) return;
        yield rows.map(toSummary);
        after = last.position;
      }
    },

    tallies: (period, dimension) =>
      tallies(period, dimension)
        .select(['name', sum('cost'), sum('runs'), sum('changes'), sum('applied')])
        .select([
          sum('fresh'),
          sum('output'),
          sum('cacheRead', 'cache_read'),
          sum('cacheWrite', 'cache_write'),
        ])
        .groupBy('name')
        .orderBy('cost', 'desc')
        .orderBy('name')
        .execute(),

    dailyCosts: (period) =>
      tallies(period, 'model')
        .select(['day', 'repository', sum('cost')])
        .groupBy(['day', 'repository'])
        .execute(),

    async repositories() {
      const all = database.selectFrom('tallies').where('dimension', '=', 'model');
      return (await all.select('repository').distinct().execute()).map((row) => row.repository);
    },
  };
}

function matching(
  runs: Runs,
  { repositories, state, agent, person, search = '', before }: SummaryFilter,
  findText: Database['findText'],
): Runs {
  let query = within(runs, repositories);
  if (before !== undefined) query = query.where('family', '<', before);
  if (agent !== undefined) query = query.where('agent', '=', agent);
  if (person !== undefined) query = query.where('person', '=', person);
  // The longest word is the likeliest to rule a run out.
  const words = (search.toLowerCase().match(/\S+/g) ?? []).toSorted(
    (first, second) => second.length - first.length,
  );
  for (const word of words) query = query.where(sql<boolean>`${sql.raw(findText)}(search, ${word}) > 0`);

  if (state === undefined) return query;
  if (state === 'active') return query.where('status', 'in', UNFINISHED);
  if (state === 'attention') {
    const undecided = sql<boolean>`has_change = 1 and parent is null and superseded = 0 and decision is null`;
    return query.where(sql<boolean>`(question is not null or proposing = 1 or (${undecided}))`);
  }
  // Otherwise a failed run would count as completed because its reviewer did.
  if (agent === undefined) query = query.whereRef('family', '=', 'position');
  return query.where('status', '=', state);
}

/** The empty suffix keeps both planners off the repository's index, which would leave all its runs to be sorted. */
function within(runs: Runs, repositories: string[]): Runs {
  return runs.where(sql`repository || ''`, 'in', orNone(repositories));
}

/** SQL has no empty list. */
function orNone(values: string[]): string[] {
  return values.length > 0 ? values : [''];
}

function sum<Name extends string>(name: Name, column: string = name): AliasedRawBuilder<number, Name> {
  return sql<number>`cast(sum(${sql.ref(column)}) as bigint)`.as(name);
}

async function read(query: Runs): Promise<RunSummary[]> {
  return (await query.selectAll().orderBy('position').execute()).map(toSummary);
}

function toSummary(row: Selectable<Tables['runs']>): RunSummary {
  const { id, family, role, agent, person, repository, thread, model, thinking, status, task, output, cost } =
    row;
  const change = {
    isSuperseded: row.superseded === 1,
    decision: row.decision ?? undefined,
    isSettled: row.settled === 1,
    problem: row.decision_problem ?? undefined,
  };
  return {
    id,
    family,
    role,
    agent,
    person,
    repository,
    thread,
    model,
    thinking,
    status,
    task,
    output,
    cost,
    parent: row.parent ?? undefined,
    reason: row.reason ?? undefined,
    dayCeiling: row.day_ceiling,
    createdAt: row.created_at,
    endedAt: row.ended_at ?? undefined,
    isProposing: row.proposing === 1,
    isStopping: row.stopping === 1,
    question: row.question === null ? undefined : questionSchema.parse(JSON.parse(row.question)),
    change: row.has_change === 1 ? change : undefined,
  };
}
