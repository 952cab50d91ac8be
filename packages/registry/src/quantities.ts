import { type Micros, MusterError, toMicros } from '@muster/events';

const UNITS = [
  { spelling: /^(ms|milliseconds?)$/, milliseconds: 1 },
  { spelling: /^(s|secs?|seconds?)$/, milliseconds: 1000 },
  { spelling: /^(m|mins?|minutes?)$/, milliseconds: 60_000 },
  { spelling: /^(h|hrs?|hours?)$/, milliseconds: 3_600_000 },
  { spelling: /^(d|days?)$/, milliseconds: 86_400_000 },
];

/** `90s`, `5m` or `1h30m` in milliseconds. A bare number is refused, since products disagree on its unit. */
export function parseDuration(value: string | number): number {
  const text = String(value).trim().toLowerCase();
  let total = 0;
  let consumed = 0;
  for (const [part, amount, unit = ''] of text.matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy)) {
    total += Number(amount) * (UNITS.find(({ spelling }) => spelling.test(unit))?.milliseconds ?? NaN);
    consumed += part.length;
  }

  const milliseconds = Math.round(total);
  if (consumed === text.length && isPositiveInteger(milliseconds)) return milliseconds;
  throw new MusterError(`"${value}" is not a length of time. Write it with a unit, like 90s, 5m or 1h30m.`);
}

/** `$0.50`, `0.5` or `2 USD` in micro-dollars. A comma is refused, since `1,500` has two readings. */
export function parseDollars(value: string | number): Micros {
  const amount = /^(?:\$|usd)?\s*(\d+(?:\.\d+)?|\.\d+)\s*(?:\$|usd)?$/i.exec(String(value).trim())?.[1];
  const micros = toMicros(Number(amount));
  if (isPositiveInteger(micros)) return micros;
  throw new MusterError(`"${value}" is not an amount of dollars above zero. Write it like $0.50 or 2.`);
}

function isPositiveInteger(value: number): boolean {
  return Number.isSafeInteger(value) && value > 0;
}
