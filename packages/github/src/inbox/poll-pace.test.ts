import { expect, test } from 'vitest';
import { afterPoll, gapMs, nextPoll, type Pace } from './poll-pace.ts';

const HOUR = 3_600_000;
const START = 24 * HOUR;

/** The polls of an hour with 200 open cards, the freshest of which was posted at `freshest(now)`. */
function anHour(freshest: (now: number) => number) {
  const polls: { at: number; queries: number }[] = [];
  let pace: Pace = { sweptAt: 0, quickPolls: [] };
  for (let now = START; now < START + HOUR; now += gapMs(pace, freshest(now), now)) {
    const kind = nextPoll(pace, now);
    if (!kind) continue;
    pace = afterPoll(pace, kind, now);
    polls.push({ at: now - START, queries: kind === 'sweep' ? 2 : 1 });
  }
  const gaps = polls.slice(1).map(({ at }, index) => at - polls[index]!.at);
  return { gaps, queries: polls.reduce((sum, { queries }) => sum + queries, 0) };
}

test('a fresh card is read within 3 s, and an old one every minute', () => {
  const { gaps } = anHour(() => START);
  expect(Math.max(...gaps.slice(0, 20))).toBeLessThan(3000);
  expect([gaps.at(-1), Math.max(...gaps)]).toEqual([60_000, 60_000]);
});

test.each([
  ['all old', () => 0, 120],
  ['all fresh', () => START, 196],
  ['always with a fresh one', (now: number) => now, 480],
])('200 cards, %s, use under a tenth of 5,000 points an hour', (_, freshest, queries) => {
  expect(anHour(freshest).queries).toBe(queries);
});
