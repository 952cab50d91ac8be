import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  affordableOutput,
  costOf,
  formatDollars,
  priceSchema,
  publishedTariff,
  tariffOf,
  worstCost,
} from './index.ts';

const NOTHING = { fresh: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
const sonnet = publishedTariff({ providerId: 'anthropic' }, 'claude-sonnet-4-5')!;

describe('published prices', () => {
  test.each([
    ['anthropic', 'claude-sonnet-4-5-20250929', 3],
    ['anthropic', 'claude-sonnet-4-20250514', 3],
    ['anthropic', 'claude-opus-4-1-20250805', 15],
    ['anthropic', 'claude-3-5-haiku-latest', 0.8],
    ['openai', 'gpt-5-2025-08-07', 1.25],
    ['openai', 'gpt-4o-mini-2024-07-18', 0.15],
    ['openai', 'gpt-5.1-codex', 1.25],
    ['google', 'gemini-2.5-pro', 1.25],
    ['google', 'gemini-2.5-pro-preview-05-06', 1.25],
    ['google', 'gemini-2.0-flash-001', 0.1],
  ])('%s prices the real id %s', (providerId, id, input) => {
    expect(publishedTariff({ providerId }, id)?.ratesFor(0).fresh).toBe(input);
  });

  test.each([
    ['anthropic', 'claude-sonnet-4-5-ultra'],
    ['anthropic', 'claude-sonnet-4-5-20250929-turbo'],
    ['anthropic', 'claude-haiku-4-55'],
    ['openai', 'gpt-5-mini-max'],
    ['google', 'gemini-2.5-pro-deep-think'],
    ['openai', 'no-such-model'],
  ])('%s has no price for the invented id %s', (providerId, id) => {
    expect(publishedTariff({ providerId }, id)).toBeUndefined();
  });

  test('a seller is known by its URL, unless it charges for more than tokens', () => {
    expect(
      publishedTariff({ providerApiUrl: 'https://api.groq.com/openai/v1' }, 'llama-3.3-70b-versatile'),
    ).toBeDefined();
    expect(publishedTariff({ providerApiUrl: 'http://127.0.0.1:8000/v1' }, 'gpt-5')).toBeUndefined();
    expect(publishedTariff({ providerApiUrl: 'https://api.perplexity.ai' }, 'sonar')).toBeUndefined();
  });

  test('a long input, cached or not, moves the whole request to the dearer rates', () => {
    expect(costOf(sonnet, { ...NOTHING, fresh: 200_000, output: 1000 })).toBe(615_000);
    expect(costOf(sonnet, { ...NOTHING, fresh: 1, cacheRead: 200_000, output: 1000 })).toBe(142_506);
  });

  test('the worst case takes all input as written to the cache', () => {
    expect(worstCost(sonnet, 1000, 100)).toBe(3750 + 1500);
  });
});

describe("an operator's price", () => {
  test('gives no cache discount that it does not state', () => {
    const rates = tariffOf({ input: 4, output: 8 }).ratesFor(0);
    expect(rates).toEqual({ fresh: 4, cacheRead: 4, cacheWrite: 5, output: 8 });
  });

  test.each([{ input: 3 }, { input: -1, output: 1 }, { input: 1, output: 1, cacheRead: 1 }])(
    'refuses %j',
    (price) => {
      expect(priceSchema.safeParse(price).success).toBe(false);
    },
  );
});

test('cost is rounded up, but never by a floating-point error', () => {
  const tariff = tariffOf({ input: 0.07, output: 1 });
  expect(costOf(tariff, { ...NOTHING, fresh: 1 })).toBe(1);
  expect(costOf(tariff, { ...NOTHING, fresh: 100 })).toBe(7);
});

test('no usage within an affordable request costs more than the money', async () => {
  const tokens = fc.nat(150_000);
  const property = fc.property(
    tokens,
    tokens,
    tokens,
    fc.nat(5_000_000),
    (fresh, cacheRead, cacheWrite, money) => {
      const input = fresh + cacheRead + cacheWrite;
      const output = affordableOutput(sonnet, input, money);
      fc.pre(output > 0);
      expect(costOf(sonnet, { fresh, cacheRead, cacheWrite, output })).toBeLessThanOrEqual(money);
      expect(worstCost(sonnet, input, output + 1)).toBeGreaterThan(money);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test.each([
  [0, '$0.00'],
  [1, '$0.001'],
  [43_210, '$0.043'],
  [500_000, '$0.50'],
  [999_999, '$1.00'],
  [2_000_000, '$2.00'],
  [12_345_678, '$12.35'],
])('%i micro-dollars read as %s', (micros, text) => {
  expect(formatDollars(micros)).toBe(text);
});
