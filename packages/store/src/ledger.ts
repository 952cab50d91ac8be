import type { Ledger } from '@muster/budget';
import type { Micros } from '@muster/events';
import { z } from 'zod';
import type { Sql } from './database.ts';
import { holdLease } from './lease.ts';
import type { Lease } from './store.ts';

const accountIdsSchema = z.array(z.string());

export function createLedger(sql: Sql, lease?: Lease): Ledger {
  return {
    reserve: ({ id, runId, accounts, amount }) =>
      sql.transaction().execute(async (transaction) => {
        if (lease) await holdLease(transaction, lease);

        const accountIds = accounts.map((account) => account.id);
        // Adding nothing locks the accounts, so the totals stay true until the commit.
        const totals = await addTo(transaction, accountIds, 0);
        if (accounts.some((account) => (totals.get(account.id) ?? 0) + amount > account.ceiling))
          return false;

        await addTo(transaction, accountIds, amount);
        await transaction
          .insertInto('reservations')
          .values({ id, run_id: runId, account_ids: JSON.stringify(accountIds), amount })
          .execute();
        return true;
      }),

    // Not fenced: a worker that lost its run has still spent the money.
    settle: (reservationId, cost) =>
      sql.transaction().execute(async (transaction) => {
        const open = await transaction
          .updateTable('reservations')
          .set({ cost })
          .where('id', '=', reservationId)
          .where('cost', 'is', null)
          .returning(['account_ids', 'amount'])
          .executeTakeFirst();
        if (!open) return;
        await addTo(transaction, accountIdsSchema.parse(JSON.parse(open.account_ids)), cost - open.amount);
      }),

    async balances(accounts) {
      if (accounts.length === 0) return [];
      const accountIds = accounts.map((account) => account.id);
      const rows = await sql.selectFrom('accounts').selectAll().where('id', 'in', accountIds).execute();
      return accounts.map((account) => {
        const committed = rows.find((row) => row.id === account.id)?.committed ?? 0;
        return { account, committed, available: Math.max(0, account.ceiling - committed) };
      });
    },

    async isInUse({ id }) {
      const open = await sql
        .selectFrom('reservations')
        .select('account_ids')
        .where('cost', 'is', null)
        .execute();
      return open.some((row) => accountIdsSchema.parse(JSON.parse(row.account_ids)).includes(id));
    },

    unsettled: (runId) =>
      sql
        .selectFrom('reservations')
        .select(['id', 'amount'])
        .where('run_id', '=', runId)
        .where('cost', 'is', null)
        .orderBy('id')
        .execute(),
  };
}

/** Returns the new totals. Every transaction takes its accounts in one order, so none can deadlock. */
async function addTo(transaction: Sql, accountIds: string[], amount: number): Promise<Map<string, Micros>> {
  if (accountIds.length === 0) return new Map();
  const rows = await transaction
    .insertInto('accounts')
    .values([...new Set(accountIds)].sort().map((id) => ({ id, committed: amount })))
    .onConflict((conflict) =>
      conflict.column('id').doUpdateSet((row) => ({ committed: row('accounts.committed', '+', amount) })),
    )
    .returningAll()
    .execute();
  return new Map(rows.map((row) => [row.id, row.committed]));
}
