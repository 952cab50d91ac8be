import { sql as raw } from 'kysely';
import type { RawBuilder } from 'kysely';
import type { Sql } from '../database.ts';
import type { Backlog, TakenJob } from '../queue/backlog.ts';
import type { JobCount } from '../store.ts';

/** For the one process that works these jobs: any that is marked as running died with the process before it. */
export async function openSqliteBacklog(sql: Sql): Promise<Backlog> {
  await sql.updateTable('jobs').set({ running: 0, due_at: Date.now() }).where('running', '=', 1).execute();

  return {
    async put(transaction, jobs) {
      const now = Date.now();
      for (const { kind, key, group = '', delayMs = 0 } of jobs) {
        const dueAt = now + Math.ceil(delayMs);
        await transaction
          .insertInto('jobs')
          .values({ kind, key, group_id: group, due_at: dueAt, running: 0, attempts: 0 })
          .onConflict((conflict) =>
            conflict.columns(['kind', 'key']).doUpdateSet({ due_at: noLaterThan(dueAt) }),
          )
          .execute();
      }
    },

    async take(kind, skipGroups) {
      const next = sql
        .selectFrom('jobs')
        .select('position')
        .where('kind', '=', kind)
        .where('running', '=', 0)
        .where('due_at', '<=', Date.now())
        .where('group_id', 'not in', skipGroups)
        .orderBy('due_at')
        .orderBy('position')
        .limit(1);
      const row = await sql
        .updateTable('jobs')
        .set((job) => ({ running: 1, due_at: null, attempts: job('attempts', '+', 1) }))
        .where('position', '=', next)
        .returning(['position', 'key', 'group_id as group', 'attempts as attempt'])
        .executeTakeFirst();
      return row && { ...row, ...endings(sql, row.position) };
    },

    async count() {
      const { rows } = await raw<JobCount>`
        select kind, count(*) as count, count(*) filter (where attempts > running) as failing,
          max(0, coalesce(${Date.now()} - min(due_at) filter (where running = 0), 0)) as "lateMs"
        from jobs group by kind`.execute(sql);
      return rows;
    },

    async idleMs(kind) {
      const { dueAt } = await sql
        .selectFrom('jobs')
        .select((job) => job.fn.min<number | null>('due_at').as('dueAt'))
        .where('kind', '=', kind)
        .where('running', '=', 0)
        .executeTakeFirstOrThrow();
      return dueAt === null ? undefined : Math.max(0, dueAt - Date.now());
    },
  };
}

function endings(sql: Sql, position: number): Pick<TakenJob, 'finish' | 'putBack'> {
  return {
    finish: () =>
      sql.transaction().execute(async (transaction) => {
        await transaction
          .deleteFrom('jobs')
          .where('position', '=', position)
          .where('due_at', 'is', null)
          .execute();
        await transaction
          .updateTable('jobs')
          .set({ running: 0, attempts: 0 })
          .where('position', '=', position)
          .execute();
      }),

    async putBack(attempt, delayMs) {
      await sql
        .updateTable('jobs')
        .set({ running: 0, attempts: attempt - 1, due_at: noLaterThan(Date.now() + delayMs) })
        .where('position', '=', position)
        .execute();
    },
  };
}

function noLaterThan(time: number): RawBuilder<number> {
  return raw`min(coalesce(due_at, ${time}), ${time})`;
}
