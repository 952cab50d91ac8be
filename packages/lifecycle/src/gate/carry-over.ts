import { type Change, placeOf, type Proof, type RunState } from '@muster/events';
import { prove } from '@muster/review-gate';
import type { Merged } from '@muster/workspace';
import type { Site } from '../host.ts';
import { benchOf } from '../run.ts';

export interface CarriedOver {
  change: Change;
  /** Absent for a change that needed none. */
  proof?: Proof;
}

/** Moves a finished run's change onto a newer commit, and repeats its proof there. */
export async function carryOver(
  context: { state: RunState; site: Site; signal: AbortSignal },
  change: Change,
  onto: string,
): Promise<Merged<CarriedOver>> {
  const rebased = await context.site.repository.rebase(change, onto);
  if ('conflicts' in rebased) return rebased;

  if (!context.state.result?.proof) return { merged: { change: rebased.merged } };
  const check = rebased.merged.files.length > 0 ? context.state.result.proof.check : undefined;
  const proof = await prove(benchOf(context), { change: rebased.merged, checks: check ? [check] : [] });
  const isMerge = placeOf(context.state.diagnosis) === 'merge';
  const mergeOf = isMerge ? await context.site.repository.parents(onto) : undefined;
  return { merged: { change: rebased.merged, proof: { ...proof, mergeOf } } };
}
