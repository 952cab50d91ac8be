import type { Decision, Reason, ThinkingLevel } from '@muster/events';
import type { Generated } from 'kysely';
import type { Dimension } from './summaries.ts';

type Flag = Generated<0 | 1>;

/** The columns of `runs` that only lists read. */
export interface SummaryColumns {
  family: Generated<number>;
  person: string;
  model: string;
  thinking: ThinkingLevel;
  day_ceiling: number;
  cost: Generated<number>;
  reason: Reason | null;
  ended_at: number | null;
  stopping: Flag;
  proposing: Flag;
  has_change: Flag;
  superseded: Flag;
  settled: Flag;
  decision: Decision | null;
  decision_problem: string | null;
  question: string | null;
  /** In lower case, because SQLite can fold only ASCII. */
  search: string;
  task: string;
  output: Generated<string>;
}

/** A day's totals for one agent, model or person in one repository. Each dimension adds up to the same cost. */
export interface TallyColumns {
  dimension: Dimension;
  day: number;
  repository: string;
  name: string;
  cost: number;
  fresh: number;
  cache_read: number;
  cache_write: number;
  output: number;
  runs: number;
  changes: number;
  applied: number;
}
