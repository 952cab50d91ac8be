import { expect, it } from 'vitest';
import { parseDollars, parseDuration } from './index.ts';

it('reads durations and dollars', () => {
  expect(['90s', '5m', '1h30m', '1.5 Hours', '250ms'].map(parseDuration)).toEqual([
    90e3, 300e3, 5400e3, 5400e3, 250,
  ]);
  expect(['$0.50', 0.07, '.5', '2 USD'].map(parseDollars)).toEqual([500_000, 70_000, 500_000, 2_000_000]);
});

it.each(['', '30', '0s', '-5m', '5x', '1h30', 'soon'])('refuses the duration %j', (text) => {
  expect(() => parseDuration(text)).toThrow('length of time');
});

it.each(['', '0', '-1', '1,500', '€2', '1e3', '9'.repeat(20)])('refuses the amount %j', (text) => {
  expect(() => parseDollars(text)).toThrow('dollars');
});
