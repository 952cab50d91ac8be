import { MusterError } from '@muster/events';
import type { Catalogue, Route } from './catalogue.ts';
import { type Errand, runErrand } from './errand.ts';
import { NoCallFits, ProviderFailure, Unpriced } from './errors.ts';
import type { SearchRequest, SearchResults } from './models.ts';
import { usageOf } from './reply.ts';
import type { Reservations } from './reservations.ts';
import type { SdkCall, SdkModel } from './sdk.ts';
import { OPERATOR_FILE } from './settings.ts';

const INSTRUCTIONS =
  'Search the web once for the query. Then say in a line each what the most useful results hold. Do not search again.';
const OUTPUT_TOKENS = 2048;
/** The query and the provider's description of its tool, which the model reads once before it searches. */
const FIRST_PASS_TOKENS = 10_000;
const USE_SEARXNG = `set \`web.searxng_url\` in ${OPERATOR_FILE}`;

type Searcher = { model: SdkModel } & Pick<SdkCall, 'tools' | 'providerOptions' | 'reasoning'>;

/** Only these can be held to one search a call. Google bills for as many as its model chooses to make. */
const SEARCHERS: Record<string, (route: Route) => Promise<Searcher>> = {
  async anthropic({ provider, id }) {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return {
      model: createAnthropic({ baseURL: provider.baseUrl, apiKey: provider.key })(id),
      tools: [
        { type: 'provider', id: 'anthropic.web_search_20250305', name: 'web_search', args: { maxUses: 1 } },
      ],
    };
  },
  async openai({ provider, id }) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    return {
      model: createOpenAI({ baseURL: provider.baseUrl, apiKey: provider.key }).responses(id),
      tools: [{ type: 'provider', id: 'openai.web_search', name: 'web_search', args: {} }],
      reasoning: 'low',
      providerOptions: { openai: { store: false, maxToolCalls: 1, reasoningSummary: null } },
    };
  },
};

/** One search by a provider's fast model. Nothing limits the size of the results, so a full context is reserved. */
export async function search(
  catalogue: Catalogue,
  reservations: Reservations,
  { query, choice, meter, signal }: SearchRequest,
): Promise<SearchResults> {
  const route = catalogue.fastOf(Object.keys(SEARCHERS), catalogue.find(choice.model).provider);
  const searcher = await (route && SEARCHERS[route.provider.name]?.(route));
  if (!route || !searcher) {
    throw new MusterError(
      `Search needs ANTHROPIC_API_KEY or OPENAI_API_KEY. Without either, ${USE_SEARXNG}.`,
    );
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
    throw new MusterError(`No search was made. ${error.message} To search for nothing, ${USE_SEARXNG}.`);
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
