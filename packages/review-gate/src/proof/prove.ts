import { resembles } from '@muster/digest';
import { type Change, type Check, type Diagnosis, mergeParents, type Proof } from '@muster/events';
import { type Edit, editsOf } from '../edits.ts';
import { onlyAddsTests } from '../tampering/added-tests.ts';
import { findTampering } from '../tampering/find-tampering.ts';
import { namesFile } from '../tampering/scripts.ts';
import { attempt, type Bench } from './attempt.ts';
import { Experiment } from './experiment.ts';
import {
  breaks,
  failsAnew,
  isFlaky,
  neverRan,
  standsUnchanged,
  stillFails,
  testsAloneSuffice,
  whyNotRed,
} from './notes.ts';
import { foreignPlatform, readTrial } from './red.ts';
import { repeat } from './side.ts';

/** What one check showed. */
interface Finding extends Omit<Proof, 'status' | 'commit'> {
  check: Check;
  outcome: 'fixed' | 'flaky' | 'still-fails' | 'not-red';
}

const NO_CHECK =
  'No command was found that shows the failure. Name one under `verify:` in `.github/muster.yml`.';

/** Shows a check red without the change and green with it, on clean checkouts. Checks come most trusted first. */
export async function prove(
  bench: Bench,
  { change, checks, diagnosis }: { change: Change; checks: Check[]; diagnosis?: Diagnosis },
): Promise<Proof> {
  const experiment = new Experiment(bench, change, diagnosis);
  const edits = editsOf(change);
  const place = { commit: change.base, mergeOf: mergeParents(diagnosis) };
  const proofOf = (
    status: Proof['status'],
    { check, addedTests, before, after }: Finding,
    notes: string[],
  ): Proof => {
    const runtimes = [before, after].flatMap((trial) => trial?.otherRuntime ?? []);
    return {
      status,
      notes: [...new Set([...notes, ...runtimes])],
      ...place,
      check,
      addedTests,
      before,
      after,
    };
  };

  const earlier: Finding[] = [];
  for (const check of checks) {
    const finding = await tryCheck(experiment, check, edits);
    if (finding.outcome === 'flaky') return proofOf('flaky', finding, finding.notes);
    if (finding.outcome === 'still-fails' && isTrusted(check)) return proofOf('none', finding, finding.notes);
    if (finding.outcome !== 'fixed') {
      earlier.push(finding);
      continue;
    }

    const others = await otherFailures(
      experiment,
      checks.filter((other) => other !== check),
    );
    if (others.broken.length > 0) return proofOf('none', finding, others.broken);
    const doubts = [
      ...earlier.filter(castsDoubt).flatMap(({ notes }) => notes),
      ...finding.notes,
      ...others.unfixed,
      ...(await findTampering(bench.repository, change, check, finding.addedTests)),
    ];
    return proofOf(doubts.length === 0 ? 'proved' : 'qualified', finding, doubts);
  }

  const [first] = earlier;
  if (!first) return { status: 'none', notes: [NO_CHECK], ...place, addedTests: [] };
  const { broken } = await otherFailures(experiment, checks);
  return proofOf('none', first, [...broken, ...earlier.slice(0, 3).flatMap(({ notes }) => notes)]);
}

/** Whether no trusted check fails, with the change or without it. There is then nothing to prove, and nothing broken. */
export async function passesEitherWay(
  bench: Bench,
  { change, checks, diagnosis }: { change: Change; checks: Check[]; diagnosis?: Diagnosis },
): Promise<boolean> {
  const experiment = new Experiment(bench, change, diagnosis);
  for (const check of checks.filter(isTrusted)) {
    if (!(await experiment.with(check)).passes || !(await experiment.without(check)).passes) return false;
  }
  return true;
}

/** For work that changed nothing, where all that can be shown is how the check stands. */
export async function tryUnchanged(bench: Bench, commit: string, check: Check): Promise<Proof> {
  const after = await attempt(bench, { commit }, check);
  return { status: 'none', notes: [standsUnchanged(check, after)], commit, check, addedTests: [], after };
}

async function tryCheck(experiment: Experiment, check: Check, edits: Edit[]): Promise<Finding> {
  // The agent's command may name a file that it wrote. Failing for want of that file shows nothing.
  const isNamed = ({ path, status }: Edit): boolean =>
    status === 'added' && check.source !== 'ci' && namesFile(check.command, path);
  const tests = edits.filter((edit) => onlyAddsTests(edit) || isNamed(edit)).map(({ path }) => path);

  const plain = edits.some(isNamed) ? undefined : await experiment.without(check);
  const isDiagnosed = experiment.diagnosisOf(check) !== undefined;
  if (plain?.passes && check.failure && !isDiagnosed && !foreignPlatform(check)) await repeat([plain], true);

  const needsTests = plain === undefined || (plain.passes && tests.length > 0);
  const before = needsTests ? await experiment.withOnly(tests, check) : plain;
  const reading = readTrial(needsTests ? { ...check, failure: undefined } : check, before.trial);
  const facts = { check, addedTests: needsTests ? tests : [] };
  if (reading !== 'red') {
    const notes = [whyNotRed(check, reading)];
    const after = reading === 'other-failure' && isTrusted(check) ? await experiment.with(check) : undefined;
    const trials = { before: before.trial, after: after?.trial };
    if (before.trial.inSetup && after?.trial.inSetup)
      return { ...facts, ...trials, outcome: 'still-fails', notes: [neverRan(check)] };
    if (after?.passes === false)
      return { ...facts, ...trials, outcome: 'still-fails', notes: [...notes, stillFails(check)] };
    return { ...facts, ...trials, outcome: 'not-red', notes };
  }

  const after = await experiment.with(check);
  await repeat([before, after]);
  const shown = { ...facts, before: before.trial, after: after.trial };
  if (before.isMixed || after.isMixed) return { ...shown, outcome: 'flaky', notes: [] };
  if (!after.passes) {
    const note = resembles(before.trial.output, after.trial.output) ? stillFails : failsAnew;
    return { ...shown, outcome: 'still-fails', notes: [note(check)] };
  }

  const notes: string[] = [];
  if (needsTests && check.source === 'ci') notes.push(whyNotRed(check, 'passes'));
  // An added test can switch an old one off, by taking its name or patching what it calls.
  if (!needsTests && tests.length > 0 && (await experiment.withOnly(tests, check)).passes) {
    notes.push(testsAloneSuffice(tests));
  }
  return { ...shown, outcome: 'fixed', notes };
}

/** The trusted checks that fail with the change. One that cannot run here says nothing either way. */
async function otherFailures(
  experiment: Experiment,
  checks: Check[],
): Promise<{ broken: string[]; unfixed: string[] }> {
  const broken: string[] = [];
  const unfixed: string[] = [];
  for (const check of checks.filter(isTrusted)) {
    const after = await experiment.with(check);
    if (after.passes) continue;
    const before = await experiment.without(check);
    const reading = readTrial(check, before.trial);
    if (reading === 'red' || reading === 'other-failure') unfixed.push(stillFails(check));
    if (reading !== 'passes') continue;

    // One unlucky run must not be blamed on the change.
    await repeat([after]);
    if (after.isMixed) unfixed.push(isFlaky(check, before.trial, after.trial));
    else broken.push(breaks(check));
  }
  return { broken, unfixed };
}

/** A lesser check cannot stand in for CI's, or hide one that stays red. */
function castsDoubt({ check, outcome }: Finding): boolean {
  return check.source === 'ci' || outcome === 'still-fails';
}

function isTrusted({ source }: Check): boolean {
  return source === 'ci' || source === 'settings' || source === 'plan';
}
