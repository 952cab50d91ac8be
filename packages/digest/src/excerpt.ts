import type { Line } from './line-reader.ts';
import { relevanceOf } from './relevance.ts';
import { estimateTokens } from './tokens.ts';

const GAP_TOKENS = 9;

export function fits(lines: Line[], maxTokens: number): boolean {
  let spent = 0;
  return lines.every(
    (line, position) => line.index === position && (spent += estimateTokens(line.text)) <= maxTokens,
  );
}

/** The most relevant lines that fit, with the marks for the gaps between them paid for. */
export function choose(lines: Line[], maxTokens: number): Line[] {
  const relevance = relevanceOf(lines);
  const ranked = lines
    .map((line, position) => ({ line, worth: relevance[position] ?? 0 }))
    .sort((a, b) => b.worth - a.worth);
  const chosen = new Set<number>();
  let left = maxTokens - GAP_TOKENS;
  for (const { line } of ranked) {
    const neighbours = Number(chosen.has(line.index - 1)) + Number(chosen.has(line.index + 1));
    const cost = estimateTokens(line.text) + GAP_TOKENS * (1 - neighbours);
    if (cost <= left) {
      chosen.add(line.index);
      left -= cost;
    } else if (left < maxTokens / 50) break;
  }
  return lines.filter((line) => chosen.has(line.index));
}

/** Joins lines, and says which of the `total` are missing. An ellipsis stands for part of a line. */
export function render(lines: Line[], total: number): string {
  let text = '';
  let previous: Pick<Line, 'index' | 'number' | 'continues'> = { index: -1, number: 0, continues: false };
  for (const line of lines) {
    const sameLine = line.number === previous.number;
    if (!sameLine) text += ending(previous) + gap(previous.number + 1, line.number - 1);
    if (line.resumes && line.index !== previous.index + 1) text += '[…]';
    text += line.text;
    previous = line;
  }
  return (text + ending(previous) + gap(previous.number + 1, total)).slice(0, -1).toWellFormed();
}

function ending({ number, continues }: Pick<Line, 'number' | 'continues'>): string {
  if (number === 0) return '';
  return continues ? '[…]\n' : '\n';
}

function gap(first: number, last: number): string {
  if (first > last) return '';
  return first === last ? `[line ${first} omitted]\n` : `[lines ${first}-${last} omitted]\n`;
}
