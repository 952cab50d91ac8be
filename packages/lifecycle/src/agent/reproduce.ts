import { type Diagnosis, MusterError, placeOf, type Project, type RunState } from '@muster/events';
import { diagnose, projectFor } from '@muster/review-gate';
import type { Reported } from '../host.ts';
import { benchOf, type Run } from '../run.ts';

/** Finds which commit CI's failure is to be fixed on. A follow-up keeps the answer for as long as it holds. */
export async function reproduce(
  run: Run,
  reported: Reported,
  previous: RunState | undefined,
): Promise<Diagnosis | undefined> {
  const { agent, source, startFrom, policy } = run.state.spec;
  const { commit: head, base } = source;
  if (!agent.reproduce || !agent.tools.includes('bash') || !base) return undefined;

  const known = previous?.diagnosis;
  const isElsewhere = known !== undefined && placeOf(known) !== 'head';
  const stillHolds = known?.head === head && (placeOf(known) !== 'base' || known.base === base);
  // Work on the base or the merge must not slip onto the head because CI has not reported yet.
  const checks = reported.checks.length === 0 && isElsewhere && startFrom ? [known.check] : reported.checks;
  if (checks.length === 0) return undefined;

  let diagnosis = known;
  if (!stillHolds) {
    await requireToolchains(run, projectFor(policy.project, checks[0]));
    await run.journal.append({ type: 'phase_started', phase: 'reproducing' });
    diagnosis = await diagnose(benchOf(run), { head, base, merged: reported.mergedWith, checks });
  }
  if (diagnosis) await run.journal.append({ type: 'failure_diagnosed', diagnosis });
  return diagnosis;
}

export async function requireToolchains({ state, site }: Run, project: Project): Promise<void> {
  const problem = await site.repository.missingToolchain(state.spec.source.commit, project);
  if (problem) throw new MusterError(problem);
}
