import { failureSignature } from '@muster/digest';
import type { Check, Diagnosis } from '@muster/events';
import type { Bench } from './attempt.ts';
import { foreignPlatform, readTrial } from './red.ts';
import { looksFlaky, repeat, Side } from './side.ts';

interface Commits {
  head: string;
  base: string;
  /** The base commit that CI merged the head with. */
  merged?: string;
}

const MOST_CHECKS = 3;

/** Finds where CI's failure comes from. The first check that fails here as it did there decides. */
export async function diagnose(
  bench: Bench,
  { checks, head, base, merged }: Commits & { checks: Check[] },
): Promise<Diagnosis | undefined> {
  const commits = { head, base, merged: await testedBase(bench, { head, base, merged }) };
  const nativeFirst = checks.toSorted(
    (one, other) => Number(!!foreignPlatform(one)) - Number(!!foreignPlatform(other)),
  );
  let unexplained: Diagnosis | undefined;
  for (const check of nativeFirst.slice(0, MOST_CHECKS)) {
    const diagnosis = await diagnoseCheck(bench, commits, check);
    if (diagnosis.cause !== 'platform' && diagnosis.cause !== 'not-reproduced') return diagnosis;
    unexplained ??= diagnosis;
  }
  return unexplained;
}

async function diagnoseCheck(
  bench: Bench,
  { head, base, merged }: Required<Commits>,
  check: Check,
): Promise<Diagnosis> {
  const runOn = (commit: string): Promise<Side> => Side.of(bench, { commit }, check);
  const isRed = (side: Side): boolean => readTrial(check, side.trial) === 'red';
  const found = (cause: Diagnosis['cause'], commit: string, { trial }: Side): Diagnosis => {
    return { cause, check, head, base: commit === head || commit === base ? base : merged, commit, trial };
  };

  const onHead = await runOn(head);
  const merge = onHead.passes ? await mergeOf(bench, head, merged) : undefined;
  const failing = merge ? await runOn(merge) : onHead;

  if (!isRed(failing)) {
    if (foreignPlatform(check)) return found('platform', head, onHead);
    if (onHead.passes) await repeat([onHead], true);
    return found(isRed(onHead) ? 'flaky' : 'not-reproduced', head, onHead);
  }

  // The base is judged as CI saw it, since it may have been broken or mended since.
  const onTested = merged === head ? undefined : await runOn(merged);
  const isOnBase = onTested !== undefined && failAlike(failing, onTested);
  if (!isOnBase && !merge) {
    // The proof repeats this side later, so it is repeated now only on a sign of a flake.
    if (looksFlaky(onHead)) await repeat([onHead]);
    return found(onHead.isMixed ? 'flaky' : 'head', head, onHead);
  }

  // Both verdicts move the work to another commit, so one unlucky run must not decide them.
  const blamed = isOnBase ? onTested : failing;
  await repeat([blamed]);
  if (blamed.isMixed) {
    await repeat([onHead], true);
    if (onHead.isMixed) return found('flaky', head, onHead);
    if (!isOnBase) return found('flaky', merge ?? head, blamed);
  }
  if (!isOnBase) return found('merge', merge ?? head, blamed);

  const onTip = base === merged ? blamed : await runOn(base);
  await repeat([onTip], blamed.isMixed);
  if (onTip.isMixed) return found('flaky', base, onTip);
  return failAlike(failing, onTip) ? found('base', base, onTip) : found('mended-base', head, onHead);
}

/** A log may name a commit that the base no longer has. One that names none tested the head as it is. */
async function testedBase({ repository }: Bench, { head, base, merged }: Commits): Promise<string> {
  const shared = await repository.mergeBase(merged ?? head, base).catch(() => undefined);
  return shared ?? base;
}

/** A failure that the head adds to one of the base's is still the head's. */
function failAlike(failing: Side, onBase: Side): boolean {
  return !onBase.passes && failureSignature(failing.trial.output) === failureSignature(onBase.trial.output);
}

/** Nothing when the head has the base's commits already, or conflicts with them. */
async function mergeOf({ repository }: Bench, head: string, base: string): Promise<string | undefined> {
  const ancestor = await repository.mergeBase(head, base);
  if (ancestor === undefined || ancestor === base) return undefined;
  const result = await repository.merge(head, base);
  return 'merged' in result ? result.merged : undefined;
}
