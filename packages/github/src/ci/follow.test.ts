import { expect, it } from 'vitest';
import { outcomeAfter } from './follow.ts';

const HOUR = 3_600_000;

it.each([
  ['silent', 0, undefined],
  ['silent', HOUR, 'silent'],
  ['running', HOUR, undefined],
  ['running', 25 * HOUR, 'unfinished'],
  ['failed', 0, 'failed'],
] as const)('reports CI that is %s after %i ms as %s', (status, ageMs, reported) => {
  expect(outcomeAfter(ageMs, { status, names: [], count: 0 })?.status).toBe(reported);
});
