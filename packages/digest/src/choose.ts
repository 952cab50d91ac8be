import type { Line } from './line-reader.ts';
import { relevanceOf } from './relevance.ts';
import { estimateTokens } from './tokens.ts';

/** What the mark for a gap costs. */
const GAP_TOKENS = 9;
/** Room that is left is not filled with lines less relevant than this. */
const MIN_RELEVANCE = 0.01;

export function fitsWhole(lines: Line[], maxTokens: number): boolean {
  let spent = 0;
  return lines.every((line, at) => {
    spent += estimateTokens(line.text);
    return line.index === at && spent <= maxTokens;
  });
}

/** The lines that are worth most for their length, as many as fit, in their own order. */
export function choose(lines: Line[], maxTokens: number): Line[] {
  const relevance = relevanceOf(lines);
  const candidates = lines.flatMap(({ index, text }, at) => {
    const worth = relevance[at] ?? 0;
    if (worth < MIN_RELEVANCE) return [];
    const tokens = estimateTokens(text);
    return { index, tokens, rank: worth * (tokens + GAP_TOKENS) ** -0.2 };
  });

  const chosen = new Set<number>();
  let room = maxTokens - GAP_TOKENS;
  for (const { index, tokens } of candidates.sort((a, b) => b.rank - a.rank)) {
    // A line on its own splits a gap in two, and one between two chosen lines closes it.
    const neighbours = Number(chosen.has(index - 1)) + Number(chosen.has(index + 1));
    const cost = tokens + GAP_TOKENS * (1 - neighbours);
    if (cost > room) continue;
    chosen.add(index);
    room -= cost;
  }
  return lines.filter(({ index }) => chosen.has(index));
}
