import type { RunSpec, RunStatus } from '@muster/events';
import type { Generated } from 'kysely';
import type { SummaryColumns, TallyColumns } from './summaries/tables.ts';

/** Times are milliseconds since 1970. Documents are JSON in text columns, which both databases keep as written. */
export interface Tables {
  migrations: { version: number };
  runs: SummaryColumns & {
    position: Generated<number>;
    id: string;
    agent: string;
    role: RunSpec['role'];
    thread: string;
    repository: string;
    parent: string | null;
    status: RunStatus;
    last_seq: number;
    lease: number;
    created_at: number;
    updated_at: number;
  };
  tallies: TallyColumns;
  events: { position: Generated<number>; run_id: string; seq: number; at: number; body: string };
  records: { collection: string; key: string; value: string; written_at: Generated<number> };
  accounts: { id: string; committed: number };
  /** `cost` is null until the reservation is settled. */
  reservations: { id: string; run_id: string; account_ids: string; amount: number; cost: number | null };
  /** `due_at` is null for a running job that nobody has sent again. On PostgreSQL, pg-boss keeps the jobs. */
  jobs: {
    position: Generated<number>;
    kind: string;
    key: string;
    group_id: string;
    due_at: number | null;
    running: 0 | 1;
    attempts: number;
  };
}
