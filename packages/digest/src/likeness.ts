import { createHash } from 'node:crypto';
import { type Failure, failureOf } from './failure.ts';

const MISSING =
  /(?:cannot find (?:module|package)|no module named|cannot load such file --|could not resolve|failed to resolve import) \S+|\S+: (?:command )?not found|missing script: \S+/gi;
const ERROR_CLASS = /\b[A-Z]\w+(?:Error|Exception)\b/g;

/** Equal for the digests of jobs that fail alike, whatever their times, paths' roots, versions and ids. */
export function failureSignature(digestText: string): string {
  const failure = failureOf(digestText);
  const { tests, messages, lines } = failure;
  const stated = messages.length > 0 ? messages : lines;
  // Runtimes word the same assertion differently from version to version.
  const facts = tests.length > 0 ? [...tests, ...mentions(failure, ERROR_CLASS)] : stated;
  return createHash('sha256').update(facts.join('\n')).digest('hex').slice(0, 16);
}

/** Whether the digest of a local run, `observed`, shows the failure in the digest that CI `reported`. */
export function resembles(reported: string, observed: string): boolean {
  const there = failureOf(reported);
  const here = failureOf(observed);
  const missingThere = mentions(there, MISSING);
  if (mentions(here, MISSING).some((missing) => !missingThere.includes(missing))) return false;

  if (there.tests.length > 0 && here.tests.length > 0) {
    return here.tests.some((test) => there.tests.includes(test)) && raiseAlike(there, here);
  }
  if (here.messages.length > 0) return here.messages.some((message) => says(there, message));
  if (here.tests.length > 0 || there.tests.length > 0) return false;
  if (here.lines.length === 0) return there.messages.length === 0;

  // Some checks, such as formatters, fail without a word that says so.
  const repeated = here.lines.filter((line) => says(there, line));
  return (
    repeated.length > here.lines.length / 2 &&
    (there.messages.length === 0 || repeated.length === here.lines.length)
  );
}

function raiseAlike(one: Failure, other: Failure): boolean {
  const classes = mentions(one, ERROR_CLASS);
  const others = mentions(other, ERROR_CLASS);
  return classes.length === 0 || others.length === 0 || classes.some((name) => others.includes(name));
}

/** CI tools often put a prefix before each line. */
function says({ lines }: Failure, statement: string): boolean {
  return lines.some((line) => line.endsWith(statement));
}

function mentions({ lines }: Failure, pattern: RegExp): string[] {
  return [...new Set(lines.flatMap((line) => line.match(pattern) ?? []))].sort();
}
