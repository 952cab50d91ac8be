import { anyOf, MusterError } from '@muster/events';
import type { Catalogue } from './catalogue.ts';
import { type Errand, runErrand } from './errand.ts';
import { NoCallFits, ProviderFailure, Unpriced } from './errors.ts';
import type { SearchRequest, SearchResults } from './models.ts';
import type { Searcher } from './providers/provider.ts';
import { PROVIDERS, variableOf } from './providers/table.ts';
import { usageOf } from './reply.ts';
import type { Reservations } from './reservations.ts';
import { OPERATOR_FILE } from './settings.ts';

const INSTRUCTIONS =
  'Search the web once for the query. Then say in a line each what the most useful results hold. Do not search again.';
const OUTPUT_TOKENS = 2048;
/** The query and the provider's description of its tool, which the model reads once before it searches. */
const FIRST_PASS_TOKENS = 10_000;
const USE_SEARXNG = `set \`web.searxng_url\` in ${OPERATOR_FILE}`;

/** One search by a provider's fast model. Nothing limits the size of the results, so a full context is reserved. */
export async function search(
  catalogue: Catalogue,
  reservations: Reservations,
  { query, choice, meter, signal }: SearchRequest,
): Promise<SearchResults> {
  const route = catalogue.forSearch(catalogue.find(choice.model).provider);
  const searcher = await route?.provider.searcher?.(
    { baseURL: route.provider.baseUrl, apiKey: route.provider.key },
    route.id,
  );
  if (!route || !searcher) {
    const keys = PROVIDERS.filter((provider) => provider.searcher).map(variableOf);
    throw new MusterError(`Search needs ${anyOf(keys)}. Without either, ${USE_SEARXNG}.`);
  }
  const { contextTokens, searchFee } = route.tariff;
  if (contextTokens === undefined || searchFee === undefined) {
    throw new Unpriced(
      `The cost of a search by ${route.name} cannot be limited. Give it \`search\` and \`context\` under \`prices:\`, or ${USE_SEARXNG}.`,
    );
  }

  const demand = {
    inputTokens: contextTokens + FIRST_PASS_TOKENS,
    outputTokens: OUTPUT_TOKENS,
    fee: searchFee,
  };
  const send = sender(searcher, query, searchFee);
  const errand = { route: { ...route, name: `${route.name} (search)` }, demand, meter, signal, send };
  const { result } = await runErrand(reservations, errand).catch((error: unknown) => {
    if (!(error instanceof NoCallFits)) throw error;
    throw new MusterError(`No search was made. ${error.message} To search at no cost, ${USE_SEARXNG}.`);
  });
  if (!result) throw new ProviderFailure(`${route.name} made no search. Try again, or with other words.`);
  return result;
}

function sender(
  { model, ...options }: Searcher,
  query: string,
  fee: number,
): Errand<SearchResults | undefined>['send'] {
  return async ({ outputTokens, abortSignal }) => {
    const { content, usage } = await model.doGenerate({
      ...options,
      prompt: [
        { role: 'system', content: INSTRUCTIONS },
        { role: 'user', content: [{ type: 'text', text: query.toWellFormed() }] },
      ],
      maxOutputTokens: outputTokens,
      abortSignal,
    });
    const titles = new Map<string, string>();
    for (const part of content) {
      if (part.type === 'source' && part.sourceType === 'url')
        titles.set(part.url, titles.get(part.url) || (part.title ?? ''));
    }
    const hits = [...titles].map(([url, title]) => ({ url, title }));
    const summary = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    // A search that failed is not billed.
    const searches = content.filter((part) => part.type === 'tool-result' && !part.isError).length;
    return {
      result: searches > 0 ? { hits, summary } : undefined,
      usage: usageOf(usage),
      fee: searches * fee,
    };
  };
}
