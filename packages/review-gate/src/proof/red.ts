import { resembles } from '@muster/digest';
import { type Check, PLATFORM_NAMES, type Trial } from '@muster/events';
import { TIMED_OUT } from './attempt.ts';

export type Reading = 'passes' | 'red' | 'timed-out' | 'missing-program' | 'needs-network' | 'other-failure';

const HERE = process.platform === 'darwin' ? 'macos' : 'linux';
const MISSING_PROGRAM =
  /: command not found$|^\S*sh: (?:\d+: )?\S+: not found$|Missing script:|python[\d.]*: (?:No module named|can't open file)|No rule to make target|^make.*Error 127$/m;
const NO_NETWORK =
  /failure in name resolution|EAI_AGAIN|ENOTCACHED|Could not resolve host|Network is unreachable|UnknownHostException|No matching distribution found/;

/** Only `red` is the failure that the check stands for. */
export function readTrial(check: Check, { failures, exitCode, output, inSetup }: Trial): Reading {
  if (failures === 0) return 'passes';
  if (exitCode === TIMED_OUT) return 'timed-out';
  const isAsReported = !!check.failure && resembles(check.failure, output);
  // A program that CI could not find either is the failure, as when a change drops a dependency.
  if (isAsReported && check.source === 'ci') return 'red';
  if (exitCode === 126 || exitCode === 127 || MISSING_PROGRAM.test(output)) return 'missing-program';
  if (isAsReported || !check.failure) return 'red';
  return !inSetup && NO_NETWORK.test(output) ? 'needs-network' : 'other-failure';
}

/** The name of the platform that CI ran the check on, when the sandbox is not that. */
export function foreignPlatform({ platform = HERE }: Check): string | undefined {
  return platform === HERE ? undefined : PLATFORM_NAMES[platform];
}
