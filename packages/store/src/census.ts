import type { Sql } from './database.ts';
import type { Backlog } from './queue/backlog.ts';
import type { Census } from './store.ts';

export async function takeCensus(sql: Sql, backlog: Backlog): Promise<Census> {
  const runs = await sql
    .selectFrom('runs')
    .select((run) => ['status', run.fn.countAll<number>().as('count')])
    .groupBy('status')
    .execute();
  return { runs, jobs: await backlog.count() };
}
