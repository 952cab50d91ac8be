import { clip, untrusted } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import type { Workbench } from '../workbench.ts';
import { searchSearxng } from './searxng.ts';
import { count, joinLines } from '../shared/wording.ts';

const MOST_HITS = 10;

const input = z.object({ query: z.string().trim().min(1).max(400) });

export function webSearchTool({
  settings: { web },
  spec,
  models,
  meter,
}: Workbench): Tool<z.infer<typeof input>> {
  return {
    name: 'web_search',
    description: 'Search the web. Results are leads: fetch a page before you rely on it or quote it.',
    input,
    effect: 'read',
    target: ({ query }) => query,
    async execute({ query }, { signal }) {
      const { hits, summary } = await (web.searxngUrl
        ? searchSearxng(web.searxngUrl, query, signal)
        : models.search({ query, choice: spec.model, meter, signal }));
      const rows = hits
        .slice(0, MOST_HITS)
        .map(({ title, url, snippet = '' }) => joinLines(clip(title, 200), url, clip(snippet, 400)));
      const output =
        rows.length > 0
          ? untrusted([...rows, summary].filter(Boolean).join('\n\n'))
          : 'Nothing was found. Try fewer or other words.';
      return { status: 'done', output, outcome: count(rows.length, 'result') };
    },
  };
}
