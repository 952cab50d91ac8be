import { stripVTControlCharacters, styleText } from 'node:util';
import type { startGitHub } from '../github/index.ts';
import type { Script } from '../models/scripted-model.ts';

export interface Demo {
  script: Script;
  play(github: Awaited<ReturnType<typeof startGitHub>>): Promise<void>;
}

/** Long enough for a real model. */
export const PATIENCE = { timeoutMs: 10 * 60_000 };

export function narrate(text: string) {
  console.log(`\n${styleText(['bold', 'cyan'], `▶ ${text}`)}`);
}

/** A comment or a check, roughly as GitHub would draw it. Of its folded parts, only a diff is opened. */
export function show(title: string, markdown: string) {
  const text = markdown
    .replaceAll(/<details><summary>(.*?)<\/summary>(.*?)<\/details>/gs, (_, summary: string, body: string) =>
      body.includes('```diff') ? `▾ ${summary}${body}` : `▸ ${summary}`,
    )
    .replaceAll(/```diff\n(.*?)\n```/gs, (_, diff: string) => colouredDiff(diff))
    .replaceAll(/ ?<!--.*?-->|<\/?(?:sub|b)>|^> \[!\w+\]\n/gm, '')
    .replaceAll(/<\/?code>/g, '`')
    .replaceAll(/\[([^\]]+)\]\(http[^)]+\)/g, (_, label: string) => styleText('underline', label))
    .replaceAll(/\*\*(.+?)\*\*|^#+ (.+)/gm, (_, words?: string, heading = '') =>
      styleText('bold', words ?? heading),
    )
    .replaceAll(/^(?:\| .*\|\n)+/gm, aligned)
    .replaceAll(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)))
    .replaceAll(/\n{3,}/g, '\n\n');
  console.log(`\n┌ ${styleText('bold', title)}\n${text.trim().replaceAll(/^/gm, '│ ')}\n└`);
}

function colouredDiff(diff: string) {
  return diff
    .replaceAll(/^(?:diff --git|index|new file mode|---) .*\n/gm, '')
    .replaceAll(/^\+\+\+ b\/(.*)/gm, '**$1**')
    .replaceAll(/^[+-].*/gm, (line) => styleText(line.startsWith('+') ? 'green' : 'red', line));
}

function aligned(table: string) {
  const [head = [], , ...body] = table
    .trim()
    .split('\n')
    .map((row) => row.slice(2, -2).replaceAll('`', '').split(' | '));
  const rows = [head.map((cell) => styleText('dim', cell)), ...body];
  // An emoji takes two columns.
  const widthOf = (cell = '') =>
    stripVTControlCharacters(cell).replaceAll(/\p{Emoji_Presentation}/gu, '  ').length;
  const padded = (cell: string, column: number) =>
    cell + ' '.repeat(Math.max(...rows.map((row) => widthOf(row[column]))) - widthOf(cell));
  return rows.map((row) => `${row.map(padded).join('  ').trimEnd()}\n`).join('');
}
