import { messageOf, MusterError } from '@muster/events';
import type { SearchResults } from '@muster/models';
import { z } from 'zod';

const TIMEOUT_MS = 20_000;

const answerSchema = z.object({
  results: z.array(z.object({ url: z.string(), title: z.string().nullish(), content: z.string().nullish() })),
});

/** The operator chose this server, so it may be on a private address. Its URL may hold a secret, and is never shown. */
export async function searchSearxng(
  base: string,
  query: string,
  signal: AbortSignal,
): Promise<SearchResults> {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(\/search)?\/*$/, '/search');
  url.searchParams.set('q', query);
  url.searchParams.set('format', 'json');
  const response = await fetch(url, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  }).catch((error: unknown) => {
    const cause = error instanceof Error && error.cause ? messageOf(error.cause) : 'no answer';
    throw new MusterError(`SearXNG could not be reached (${cause}). Check \`web.searxng_url\`.`);
  });
  const answer = answerSchema.safeParse(await response.json().catch(() => undefined));
  if (!answer.success) {
    throw new MusterError(
      `SearXNG answered ${response.status} with no results in JSON. Check \`web.searxng_url\`, and that its own settings list \`json\` under \`search.formats\`.`,
    );
  }
  return {
    hits: answer.data.results.map((hit) => ({
      url: hit.url,
      title: hit.title ?? '',
      snippet: hit.content ?? '',
    })),
  };
}
