import type { Decision, Micros, Question, Reason, RunStatus, ThinkingLevel, Usage } from '@muster/events';

/** What a list shows of a run. It is written with the run's events, so that a list need not read them. */
export interface RunSummary {
  id: string;
  parent?: string;
  /** Shared by a run and all that it started. A later family has a higher number. */
  family: number;
  role: string;
  agent: string;
  /** Who asked for the family's first run. */
  person: string;
  repository: string;
  thread: string;
  model: string;
  thinking: ThinkingLevel;
  status: RunStatus;
  reason?: Reason;
  /** How the task begins. */
  task: string;
  /** How the report begins, or until there is one, the latest step. */
  output: string;
  /** Without its children's. */
  cost: Micros;
  /** The repository's daily ceiling when it was queued. */
  dayCeiling: Micros;
  createdAt: number;
  endedAt?: number;
  isStopping: boolean;
  /** A team's roster awaits an answer. */
  isProposing: boolean;
  question?: Question;
  change?: { isSuperseded: boolean; decision?: Decision; isSettled: boolean; problem?: string };
}

export interface SummaryFilter {
  repositories: string[];
  /** `active` is anything unfinished. `attention` is an open question, a proposed team or a change that awaits a decision. */
  state?: 'active' | 'attention' | 'completed' | 'failed' | 'cancelled';
  agent?: string;
  person?: string;
  /** Words that must all be in the id, agent, person, model, thread, or the start of the task or report. */
  search?: string;
  /** Only families before this one. */
  before?: number;
  /** Counts families. */
  limit: number;
}

export type Dimension = 'agent' | 'model' | 'person';

export interface Tally extends Usage {
  name: string;
  cost: Micros;
  runs: number;
  /** Changes that were offered, and how many of those were applied. */
  changes: number;
  applied: number;
}

export interface Period {
  repositories: string[];
  /** The first UTC day, counted from 1970. */
  fromDay: number;
}

export interface Summaries {
  /** Every family with a run that matches, whole. The newest family is first, and its oldest run. */
  list(filter: SummaryFilter): Promise<RunSummary[]>;
  find(ids: string[]): Promise<RunSummary[]>;
  family(family: number): Promise<RunSummary[]>;
  /** Runs of any depth that have not ended, oldest first. */
  unfinished(repositories: string[]): Promise<RunSummary[]>;
  /** Every run that was queued in a period, oldest first, a batch at a time. */
  during(period: Period): AsyncIterable<RunSummary[]>;
  /** Dearest first. */
  tallies(period: Period, dimension: Dimension): Promise<Tally[]>;
  dailyCosts(period: Period): Promise<{ day: number; repository: string; cost: Micros }[]>;
  /** Those that have had a run. */
  repositories(): Promise<string[]>;
}
