import { inputTokensOf, type Micros, type Usage } from '@muster/events';

/** Dollars a million tokens, which is also micro-dollars a token. */
type Rates = Record<keyof Usage, number>;

export interface Tariff {
  /** A long enough input moves the whole request to dearer rates. */
  ratesFor(inputTokens: number): Rates;
  contextTokens?: number;
  /** What one use of the provider's search tool adds. */
  searchFee?: Micros;
}

/** Sums are made in whole millionths of a micro-dollar, so 0.1 × 30 does not round up to 4. */
const PRECISION = 1_000_000;

/** Rounded up to a whole micro-dollar. */
export function costOf(tariff: Tariff, usage: Usage): Micros {
  const rates = tariff.ratesFor(inputTokensOf(usage));
  const total =
    usage.fresh * exact(rates.fresh) +
    usage.cacheRead * exact(rates.cacheRead) +
    usage.cacheWrite * exact(rates.cacheWrite) +
    usage.output * exact(rates.output);
  return Math.ceil(total / PRECISION);
}

/** The most that a request can cost, however its input turns out to be cached. */
export function worstCost(tariff: Tariff, inputTokens: number, outputTokens: number): Micros {
  const rates = tariff.ratesFor(inputTokens);
  const dearest = Math.max(rates.fresh, rates.cacheRead, rates.cacheWrite);
  return Math.ceil((inputTokens * exact(dearest) + outputTokens * exact(rates.output)) / PRECISION);
}

/** The longest output whose worst cost is within `money`: infinite when output is free, 0 when the input is too dear. */
export function affordableOutput(tariff: Tariff, inputTokens: number, money: Micros): number {
  const left = money - worstCost(tariff, inputTokens, 0);
  if (left < 0) return 0;
  const rate = exact(tariff.ratesFor(inputTokens).output);
  return rate === 0 ? Infinity : Math.floor((left * PRECISION) / rate);
}

export function searchFeeOf(dollarsAThousand: number | undefined): Micros | undefined {
  return dollarsAThousand === undefined ? undefined : Math.round(dollarsAThousand * 1000);
}

function exact(rate: number): number {
  return Math.round(rate * PRECISION);
}
