import type { Database } from './database.ts';

export async function compact(database: Database): Promise<void> {
  // The accounts hold their sums, and settling one that is gone does nothing, as it would a second time.
  await database.sql.deleteFrom('reservations').where('cost', 'is not', null).execute();
  await database.emptyJournal?.();
}
