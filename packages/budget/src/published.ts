import {
  calcPrice,
  findProvider,
  type MatchLogic,
  type ModelInfo,
  type ModelPrice,
} from '@pydantic/genai-prices';
import { searchFeeOf, type Tariff } from './tariff.ts';

/** What providers append to name a release of one model: -20250929, -2025-08-07, -0613, -001, -preview-05-06. */
const RELEASE = /(-preview|-latest)?(-20\d{6}|-20\d\d-\d\d-\d\d|-\d\d-(20)?\d\d|-[01]\d{2,3})?$/;

/** Charges that token counts do not bound. */
const UNBOUNDED = /^requests_|reasoning|citation/;

/** Today's list price of a model, or nothing when the table does not hold exactly that model. */
export function publishedTariff(
  seller: { providerId: string } | { providerApiUrl: string },
  id: string,
): Tariff | undefined {
  const provider = findProvider(seller);
  const listing = provider && calcPrice({}, id, { provider });
  if (!listing || !isNameOf(listing.model, id.toLowerCase())) return undefined;

  const prices = listing.model_price;
  const { input_mtok: input, output_mtok: output, web_searches_kcount: searches } = prices;
  if (input === undefined || output === undefined) return undefined;
  if (Object.keys(prices).some((key) => UNBOUNDED.test(key))) return undefined;

  return {
    contextTokens: listing.model.context_window,
    searchFee: searchFeeOf(searches === undefined ? undefined : rateAt(searches, Infinity)),
    ratesFor: (inputTokens) => ({
      fresh: rateAt(input, inputTokens),
      cacheRead: rateAt(prices.cache_read_mtok ?? input, inputTokens),
      // Muster only asks for the five-minute cache, so the one-hour rate cannot apply.
      cacheWrite: rateAt(prices.cache_write_mtok ?? input, inputTokens),
      output: rateAt(output, inputTokens),
    }),
  };
}

/** The table matches by prefix, which would sell an unknown `-ultra` at the price of the plain model. */
function isNameOf(model: ModelInfo, id: string): boolean {
  const names = [model.id, model.id.replace(/-0$/, ''), ...namesIn(model.match)].map((name) =>
    name.toLowerCase(),
  );
  return names.includes(id) || names.includes(id.replace(RELEASE, ''));
}

function namesIn(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(namesIn);
  if ('equals' in match) return [match.equals];
  return 'starts_with' in match ? [match.starts_with] : [];
}

function rateAt(price: NonNullable<ModelPrice[string]>, inputTokens: number): number {
  if (typeof price === 'number') return price;
  const reached = price.tiers.filter((tier) => inputTokens > tier.start);
  return Math.max(price.base, ...reached.map((tier) => tier.price));
}
