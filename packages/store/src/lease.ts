import type { Sql } from './database.ts';
import { LeaseLost } from './errors.ts';
import type { Lease } from './store.ts';

/** Checks the lease with a write, which keeps any new claim waiting until the transaction ends. */
export async function holdLease(transaction: Sql, { runId, token }: Lease): Promise<void> {
  await transaction
    .updateTable('runs')
    .set({ lease: token })
    .where('id', '=', runId)
    .where('lease', '=', token)
    .returning('id')
    .executeTakeFirstOrThrow(() => new LeaseLost(runId));
}
