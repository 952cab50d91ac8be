import type { Project, RunState } from '@muster/events';
import { type Bench, projectFor } from '@muster/review-gate';
import type { Site } from './host.ts';
import type { HeldJournal } from './worker/journal.ts';
import type { Services } from './services.ts';

/** No more than is left when time becomes short, so that repeating a check does not cost a run its proof. */
const MOST_SPARED_MS = 180_000;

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

export function benchOf({
  state,
  site,
  signal,
  timeShort,
}: Pick<Run, 'state' | 'site' | 'signal'> & Partial<Run>): Bench {
  const { source, policy, timeMs } = state.spec;
  return {
    repository: site.repository,
    project: projectOf(state),
    fork: source.fork,
    commandTimeMs: policy.commandTimeMs,
    spareMs: () => (timeShort?.aborted ? 0 : Math.min(timeMs / 10, MOST_SPARED_MS)),
    signal,
  };
}

/** The settings' project, with whatever more CI's failing step needs installed. */
export function projectOf({ spec, diagnosis, start }: RunState): Project {
  return projectFor(spec.policy.project, diagnosis?.check ?? start?.checks[0]);
}
