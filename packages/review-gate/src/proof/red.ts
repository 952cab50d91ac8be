import { resembles } from '@muster/digest';
import { type Check, PLATFORM_NAMES, type Trial } from '@muster/events';
import { TIMED_OUT } from './attempt.ts';

export type Reading = 'passes' | 'red' | 'timed-out' | 'missing-program' | 'other-failure';

const HERE = process.platform === 'darwin' ? 'macos' : 'linux';
const MISSING_PROGRAM =
  /: command not found$|^\S*sh: (?:\d+: )?\S+: not found$|Missing script:|python[\d.]*: (?:No module named|can't open file)|No rule to make target|^make.*Error 127$/m;

/** Only `red` is the failure that the check stands for. */
export function readTrial(check: Check, { failures, exitCode, output }: Trial): Reading {
  if (failures === 0) return 'passes';
  if (exitCode === TIMED_OUT) return 'timed-out';
  const isAsReported = !!check.failure && resembles(check.failure, output);
  // A program that CI could not find either is the failure, as when a change drops a dependency.
  if (isAsReported && check.source === 'ci') return 'red';
  if (exitCode === 126 || exitCode === 127 || MISSING_PROGRAM.test(output)) return 'missing-program';
  return isAsReported || !check.failure ? 'red' : 'other-failure';
}

/** The name of the platform that CI ran the check on, when the sandbox is not that. */
export function foreignPlatform({ platform = HERE }: Check): string | undefined {
  return platform === HERE ? undefined : PLATFORM_NAMES[platform];
}
