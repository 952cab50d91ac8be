import type { Project, RunSpec, RunState, Source } from '@muster/events';
import type { Briefing } from '@muster/lifecycle';
import type { Repository } from '@muster/workspace';
import type { Configuration } from '../configuration.ts';
import type { Engine } from '../engine.ts';

/** What a run in this process works on: the person's checkout, or code from elsewhere, such as a pull request. */
export interface Subject {
  /** Set for code from elsewhere. */
  url?: string;
  source: Source;
  /** Kept in the run's origin, for `brief` to read. */
  origin?: Record<string, RunSpec['origin']>;
  /** How to make that code run, in place of what the local settings say. */
  project?: Project;
  repository: Repository;
  brief(spec: RunSpec, previous: RunState | undefined): Promise<Briefing>;
  instructions(spec: RunSpec): Promise<string | undefined>;
}

export type OpenSubject = (local: {
  engine: Engine;
  configuration: Configuration;
  root: string;
}) => Promise<Subject>;
