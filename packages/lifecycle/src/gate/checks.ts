import { isDeepStrictEqual } from 'node:util';
import type { Call, Check, RunState } from '@muster/events';
import { essenceOf } from './command-essence.ts';

const MOST_OF_A_KIND = 3;

interface Ran {
  command: string;
  passed: boolean;
  output: string;
  /** On the code that the proof's red side has, or that a child was given. */
  isBeforeChange: boolean;
  isAfterChange: boolean;
}

/**
 * The commands that could prove a run's change, most trusted first. A follow-up has those of `earlier` runs too,
 * and a parent those that proved its children's parts.
 */
export function checksFor(state: RunState, earlier: RunState[], children: RunState[] = []): Check[] {
  const { spec, start, diagnosis } = state;
  const latestFirst = [...earlier, state].flatMap((run) => commandsOf(run, state)).toReversed();
  const passedAtEnd = latestFirst.filter((ran) => ran.passed && ran.isAfterChange);
  const wasSeenToPass = ({ command }: Ran): boolean => passedAtEnd.some((ran) => ran.command === command);

  const failedFirst = latestFirst
    .filter((ran) => ran.isBeforeChange && !ran.passed)
    .toSorted((first, second) => Number(wasSeenToPass(second)) - Number(wasSeenToPass(first)))
    .map(({ command, output }): Check => ({ command, source: 'failed-first', failure: output }));
  const chosen = latestFirst
    .filter((ran) => ran.passed && !ran.isBeforeChange)
    .map(({ command }): Check => ({ command, source: 'agent' }));
  return distinct([
    ...(diagnosis ? [diagnosis.check] : []),
    ...(start?.checks ?? []),
    ...spec.policy.project.verify.map((command): Check => ({ command, source: 'settings' })),
    ...distinct(failedFirst).slice(0, MOST_OF_A_KIND),
    ...children.flatMap(({ result }) => result?.proof?.check ?? []),
    ...distinct(chosen).slice(0, MOST_OF_A_KIND),
  ]);
}

function commandsOf({ calls, start, spec }: RunState, proved: RunState): Ran[] {
  const given = spec.role === 'child' ? spec.startFrom?.patch : undefined;
  return calls.flatMap((call) => {
    if (call.result?.exitCode === undefined) return [];
    const command = essenceOf(call.target ?? '');
    if (command === undefined) return [];
    const isUnchanged = call.patch === (given ?? '') && !followsAnEdit(calls, call);
    return {
      command,
      passed: call.result.exitCode === 0,
      output: call.result.output,
      isBeforeChange: isUnchanged && start?.commit === proved.start?.commit,
      isAfterChange: call.patch === proved.change?.patch,
    };
  });
}

/** `patch` is as of the start of a step, so it misses an edit earlier in the same one. */
function followsAnEdit(calls: Call[], call: Call): boolean {
  return calls.slice(0, calls.indexOf(call)).some((other) => other.result?.diff !== undefined);
}

function distinct(checks: Check[]): Check[] {
  // Two of CI's jobs may run one command, and fail differently for the variables that they give it.
  const repeats = (check: Check, earlier: Check): boolean =>
    check.command === earlier.command &&
    check.step?.folder === earlier.step?.folder &&
    (!check.step || isDeepStrictEqual(check.step.env, earlier.step?.env));
  return checks.filter((check, index) => !checks.slice(0, index).some((earlier) => repeats(check, earlier)));
}
