import type { z } from 'zod';
import type { Sql } from './database.ts';
import type { JobQueue } from './queue/job-queue.ts';
import type { Records } from './store.ts';

const LAST_CHARACTER = '\u{10FFFF}';

/** Not JSON, so no stored value looks like it. Never committed. */
const PLACEHOLDER = '';

export function createRecords<Value>(
  sql: Sql,
  queue: JobQueue,
  collection: string,
  schema: z.ZodType<Value>,
): Records<Value> {
  const records = sql.selectFrom('records').select(['key', 'value']).where('collection', '=', collection);

  function parse(json: string): Value {
    return schema.parse(JSON.parse(json));
  }

  async function write(transaction: Sql, key: string, value: Value): Promise<void> {
    const written = { value: JSON.stringify(value), written_at: Date.now() };
    await transaction
      .insertInto('records')
      .values({ collection, key, ...written })
      .onConflict((conflict) => conflict.columns(['collection', 'key']).doUpdateSet(written))
      .execute();
  }

  /** Reads with a write, because that locks a key whether or not it exists yet. */
  async function lockAndRead(transaction: Sql, key: string): Promise<Value | undefined> {
    const { value } = await transaction
      .insertInto('records')
      .values({ collection, key, value: PLACEHOLDER })
      .onConflict((conflict) => conflict.columns(['collection', 'key']).doUpdateSet({ key }))
      .returning('value')
      .executeTakeFirstOrThrow();
    return value === PLACEHOLDER ? undefined : parse(value);
  }

  return {
    async get(key) {
      const row = await records.where('key', '=', key).executeTakeFirst();
      return row && parse(row.value);
    },

    set: (key, value, jobs = []) =>
      queue.transact(async (transaction, send) => {
        await write(transaction, key, value);
        send(jobs);
      }),

    add: (key, value, jobs = []) =>
      queue.transact(async (transaction, send) => {
        const added = await transaction
          .insertInto('records')
          .values({ collection, key, value: JSON.stringify(value), written_at: Date.now() })
          .onConflict((conflict) => conflict.doNothing())
          .returning('key')
          .executeTakeFirst();
        if (added) send(jobs);
        return added !== undefined;
      }),

    update: (key, change) =>
      sql.transaction().execute(async (transaction) => {
        const value = change(await lockAndRead(transaction, key));
        await write(transaction, key, value);
        return value;
      }),

    async list(prefix) {
      const rows = await records
        .where('key', '>=', prefix)
        .where('key', '<', prefix + LAST_CHARACTER)
        .orderBy('key')
        .execute();
      return rows.map(({ key, value }) => ({ key, value: parse(value) }));
    },

    async prune(olderThanMs) {
      const rows = await sql
        .deleteFrom('records')
        .where('collection', '=', collection)
        .where('written_at', '<=', Date.now() - olderThanMs)
        .returning('key')
        .execute();
      return rows.map(({ key }) => key);
    },

    async delete(key) {
      await sql.deleteFrom('records').where('collection', '=', collection).where('key', '=', key).execute();
    },
  };
}
