import { z } from 'zod';
import { searchFeeOf, type Tariff } from './tariff.ts';

const rateSchema = z.number().nonnegative();

/** An operator's price for one model, in dollars a million tokens. */
export const priceSchema = z.strictObject({
  input: rateSchema,
  output: rateSchema,
  cache_read: rateSchema.optional(),
  cache_write: rateSchema.optional(),
  /** Dollars a thousand uses of the provider's search tool. */
  search: rateSchema.optional(),
  /** The context window, in tokens. */
  context: z.int().positive().optional(),
});
export type Price = z.infer<typeof priceSchema>;

/** What Anthropic and OpenAI add for writing to their caches. */
const CACHE_WRITE_PREMIUM = 1.25;

/** Cache rates that were left out err on the dear side. */
export function tariffOf(price: Price): Tariff {
  const rates = {
    fresh: price.input,
    cacheRead: price.cache_read ?? price.input,
    cacheWrite: price.cache_write ?? price.input * CACHE_WRITE_PREMIUM,
    output: price.output,
  };
  return { ratesFor: () => rates, contextTokens: price.context, searchFee: searchFeeOf(price.search) };
}
