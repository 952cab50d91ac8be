import type { Line } from './line-reader.ts';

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
