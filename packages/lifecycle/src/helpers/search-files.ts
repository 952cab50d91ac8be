import { untrusted } from '@muster/events';
import { mayRead, rulesOf } from '@muster/runner';
import { isWithin, type SearchMatch } from '@muster/workspace';
import { z } from 'zod';
import { filesOnly } from '../agent/open-workspace.ts';
import type { Run } from '../run.ts';
import { keywordsOf, rankByKeywords } from './keywords.ts';

const MOST_KEYWORDS = 8;
const MATCHES_A_KEYWORD = 400;
const MOST_FILES = 30;
const LINES_A_FILE = 4;
const LONGEST_LINE = 160;

const inputSchema = z.object({ query: z.string(), path: z.string().optional() });

/** The file searcher's candidates: the files whose names or lines hold the query's rarest words. */
export async function searchFiles({ state: { spec }, site, signal }: Run, input: unknown): Promise<string> {
  const { query, path } = inputSchema.parse(input);
  const keywords = keywordsOf(query).slice(0, MOST_KEYWORDS);
  const rules = rulesOf(spec);
  const include = (found: string): boolean => mayRead(rules, found);

  await using workspace = await site.repository.checkout(
    filesOnly(spec, spec.source.commit, spec.startFrom, signal),
  );
  const folder = await workspace.files.resolve(path || '.');
  const paths = (await workspace.files.glob('**', signal)).filter((found) => isWithin(found, folder));
  const matches: SearchMatch[] = [];
  // One search a word, so that a common word cannot crowd out a rare one.
  for (const pattern of keywords) {
    const search = { pattern, path: folder, ignoreCase: true, include, limit: MATCHES_A_KEYWORD, signal };
    matches.push(...(await workspace.files.search(search)).matches);
  }
  return describeCandidates(paths, matches, keywords, include);
}

function describeCandidates(
  paths: string[],
  matches: SearchMatch[],
  keywords: string[],
  include: (path: string) => boolean,
): string {
  const byPath = Map.groupBy(matches, ({ path }) => path);
  const rowsOf = (path: string): string[] => [
    ...new Set(byPath.get(path)?.map(({ line, text }) => `${line}: ${text.trim()}`)),
  ];
  const best = rankByKeywords(paths, keywords, (path) => [path, ...rowsOf(path)].join('\n'))
    .filter(include)
    .slice(0, MOST_FILES);
  const blocks = best.map((path) => {
    const rows = rankByKeywords(rowsOf(path), keywords, (row) => row).slice(0, LINES_A_FILE);
    return [path, ...rows.map((row) => row.slice(0, LONGEST_LINE))].join('\n');
  });
  return `## Search results\n\n${blocks.length > 0 ? untrusted(blocks.join('\n\n')) : 'No file has any of the words.'}`;
}
