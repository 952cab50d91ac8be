import { eventBodySchema, MusterError, statusAfter } from '@muster/events';
import type { EventBody, RunEvent, RunSpec } from '@muster/events';
import { z } from 'zod';
import type { Database, Sql } from './database.ts';
import { LeaseLost, StaleRun } from './errors.ts';
import { holdLease } from './lease.ts';
import type { JobQueue } from './queue/job-queue.ts';
import type { AppendOptions, RunFilter, RunRow, Runs } from './store.ts';
import { columnsAfter, joinFamily, openingColumns } from './summaries/columns.ts';
import { TALLIED, tally } from './summaries/tally.ts';

export function createRuns({ sql, feed }: Database, queue: JobQueue): Runs {
  return {
    async create(spec, jobs) {
      const created = await queue.transact(async (transaction, send) => {
        if (!(await insertRun(transaction, spec))) return false;
        await joinFamily(transaction, spec.id);
        await appendEvents(transaction, spec.id, [{ type: 'run_queued', spec }], {});
        await feed.announce?.(transaction, spec.id);
        send(jobs);
        return true;
      });
      await feed.flush?.();
      return created;
    },

    async claim(runId) {
      const { lease } = await sql
        .updateTable('runs')
        .set((run) => ({ lease: run('lease', '+', 1) }))
        .where('id', '=', runId)
        .returning('lease')
        .executeTakeFirstOrThrow(() => noSuchRun(runId));
      return { runId, token: lease };
    },

    async append(runId, bodies, options = {}) {
      const events = await queue.transact(async (transaction, send) => {
        const appended = await appendEvents(transaction, runId, bodies, options);
        await feed.announce?.(transaction, runId);
        send(options.jobs ?? []);
        return appended;
      });
      await feed.flush?.();
      return events;
    },

    events: (runId, afterSeq = 0) => readEvents(sql, runId, afterSeq),
    rewrite: (events) => rewriteEvents(sql, events),
    list: (filter) => listRuns(sql, filter),
    watch: (listener) => feed.watch(listener),
  };
}

async function insertRun(transaction: Sql, spec: RunSpec): Promise<boolean> {
  const now = Date.now();
  const inserted = await transaction
    .insertInto('runs')
    .values({
      id: spec.id,
      agent: spec.agent.name,
      role: spec.role,
      thread: spec.thread,
      repository: spec.source.repository,
      parent: spec.ancestors[0]?.id ?? null,
      status: 'queued',
      last_seq: 0,
      lease: 0,
      created_at: now,
      updated_at: now,
      ...openingColumns(spec),
    })
    .onConflict((conflict) => conflict.column('id').doNothing())
    .returning('id')
    .executeTakeFirst();
  return inserted !== undefined;
}

async function appendEvents(
  transaction: Sql,
  runId: string,
  bodies: EventBody[],
  { lease, after }: AppendOptions,
): Promise<RunEvent[]> {
  const at = Date.now();
  const status = bodies.map(statusAfter).findLast(Boolean);

  // Writing first locks the run's row, so the checks below hold until the commit. A throw undoes it.
  const run = await transaction
    .updateTable('runs')
    .set((row) => ({ last_seq: row('last_seq', '+', bodies.length), updated_at: at, status }))
    .set(columnsAfter(bodies, at))
    .where('id', '=', runId)
    .returning(['last_seq', 'lease', ...TALLIED])
    .executeTakeFirstOrThrow(() => noSuchRun(runId));
  const lastSeq = run.last_seq - bodies.length;
  if (lease?.runId === runId && lease.token !== run.lease) throw new LeaseLost(runId);
  if (lease && lease.runId !== runId) await holdLease(transaction, lease);
  if (after !== undefined && after !== lastSeq) throw new StaleRun(runId);
  if (bodies.length === 0) return [];

  const entries = bodies.map((body, index) => ({ body, seq: lastSeq + index + 1 }));
  await transaction
    .insertInto('events')
    .values(entries.map(({ body, seq }) => ({ run_id: runId, seq, at, body: JSON.stringify(body) })))
    .execute();
  await tally(transaction, run, bodies, at);
  return entries.map(({ body, seq }) => ({ ...body, runId, seq, at }));
}

async function readEvents(sql: Sql, runId: string, afterSeq: number): Promise<RunEvent[]> {
  const rows = await sql
    .selectFrom('events')
    .select(['seq', 'at', 'body'])
    .where('run_id', '=', runId)
    .where('seq', '>', afterSeq)
    .orderBy('seq')
    .execute();

  return rows.map(({ seq, at, body }) => {
    const parsed = eventBodySchema.safeParse(JSON.parse(body));
    if (parsed.success) return { ...parsed.data, runId, seq, at };
    throw new Error(`Event ${seq} of run ${runId} is not valid:\n${z.prettifyError(parsed.error)}`);
  });
}

async function rewriteEvents(sql: Sql, events: RunEvent[]): Promise<void> {
  await sql.transaction().execute(async (transaction) => {
    for (const { runId, seq, at: _, ...body } of events) {
      await transaction
        .updateTable('events')
        .set({ body: JSON.stringify(body) })
        .where('run_id', '=', runId)
        .where('seq', '=', seq)
        .execute();
    }
  });
}

async function listRuns(sql: Sql, filter: RunFilter): Promise<RunRow[]> {
  const { thread, repository, agent, parent, statuses, limit } = filter;
  if (statuses?.length === 0) return [];

  let query = sql
    .selectFrom('runs')
    .select(['id', 'agent', 'role', 'thread', 'repository', 'parent', 'status'])
    .select(['created_at as createdAt', 'updated_at as updatedAt'])
    .orderBy('position', 'desc');
  if (thread !== undefined) query = query.where('thread', '=', thread);
  if (repository !== undefined) query = query.where('repository', '=', repository);
  if (agent !== undefined) query = query.where('agent', '=', agent);
  if (parent !== undefined) query = query.where('parent', parent === null ? 'is' : '=', parent);
  if (statuses) query = query.where('status', 'in', statuses);
  if (limit !== undefined) query = query.limit(limit);

  const rows = await query.execute();
  return rows.map((row) => ({ ...row, parent: row.parent ?? undefined }));
}

function noSuchRun(runId: string): MusterError {
  return new MusterError(`There is no run ${runId}. \`muster runs\` lists them.`);
}
