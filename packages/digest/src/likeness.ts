import { createHash } from 'node:crypto';
import { type Failure, failureOf } from './failure.ts';

/** Equal for the digests of jobs that fail alike, whatever their times, paths' roots, versions and ids. */
export function failureSignature(digestText: string): string {
  const { tests, errors, missing, messages, lines } = failureOf(digestText);
  const stated = messages.length > 0 ? messages : lines;
  // Names come before messages, since runtimes word one assertion differently from version to version.
  const facts = tests.length > 0 ? [...tests, ...errors, ...missing] : stated;
  return createHash('sha256').update(facts.join('\n')).digest('hex').slice(0, 16);
}

/** Whether the digest of a local run, `observed`, shows the failure in the digest that CI `reported`. */
export function resembles(reported: string, observed: string): boolean {
  const there = failureOf(reported);
  const here = failureOf(observed);
  if (here.missing.some((statement) => !there.missing.includes(statement))) return false;

  if (here.tests.length > 0 && there.tests.length > 0) {
    const errorsUnknown = here.errors.length === 0 || there.errors.length === 0;
    return overlap(here.tests, there.tests) && (errorsUnknown || overlap(here.errors, there.errors));
  }
  if (here.messages.length > 0) return shareFound(here.messages, there) >= 0.5;
  if (here.tests.length > 0 || there.tests.length > 0) return false;

  // Some checks, such as formatters, fail without a word that says so, and some print nothing at all.
  return here.lines.length === 0 ? there.messages.length === 0 : shareFound(here.lines, there) >= 0.9;
}

function overlap(some: string[], others: string[]): boolean {
  return some.some((item) => others.includes(item));
}

/** Only the ends of lines are compared, because CI tools put their own prefixes on them. */
function shareFound(statements: string[], { lines }: Failure): number {
  const found = statements.filter((statement) => lines.some((line) => line.endsWith(statement)));
  return found.length / statements.length;
}
