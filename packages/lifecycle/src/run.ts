import type { Project, RunState } from '@muster/events';
import { type Bench, projectFor } from '@muster/review-gate';
import type { Site } from './host.ts';
import type { HeldJournal } from './journal.ts';
import type { Services } from './services.ts';

/** A run while this worker holds it. */
export interface Run {
  services: Services;
  journal: HeldJournal;
  state: RunState;
  site: Site;
  signal: AbortSignal;
  timeShort: AbortSignal;
  /** Carries out a child on this worker, for one that is too quick to be worth queueing. */
  carryOutHere(childId: string): Promise<void>;
}

export function benchOf({ state, site, signal }: Pick<Run, 'state' | 'site' | 'signal'>): Bench {
  const { source, policy } = state.spec;
  return {
    repository: site.repository,
    project: projectOf(state),
    fork: source.fork,
    commandTimeMs: policy.commandTimeMs,
    signal,
  };
}

/** The settings' project, with whatever more CI's failing step needs installed. */
export function projectOf({ spec, diagnosis, start }: RunState): Project {
  return projectFor(spec.policy.project, diagnosis?.check ?? start?.checks[0]);
}
