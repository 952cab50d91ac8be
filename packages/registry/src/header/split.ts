import matter from 'gray-matter';
import { Refusal } from '../problem.ts';
import { keyFor, soundsRestricting } from './keys.ts';

export interface Split {
  /** `line` is the line of the opening dashes, where `text` starts. */
  header?: { text: string; line: number };
  body: string;
}

const MAX_HEADER_LENGTH = 32 * 1024;
const MAX_HEADER_LINES = 1000;

const OPENING = /^\s*-{3,}\s*(ya?ml\s*)?$/i;
const CLOSING = /^(-{3,}|\.{3})\s*$/;
const OTHER_LANGUAGE = /^\s*(-{3}\s*(?!ya?ml)[a-z]+|\+{3}|;{3})\s*$/i;
const FENCE = /^\s*(`{3,}|~{3,})/;
const KEY = /^\s*["']?([\w-]+)["']?\s*[:=]/;

/** Finds the header as people and generators really save it: after comments, inside a fence, or with long rules. */
export function splitHeader(text: string): Split {
  const lines = text.replace(/^\uFEFF+/, '').split('\n');
  const start = skipPreamble(lines);
  unwrapFence(lines, start);

  const opening = skipPreamble(lines);
  if (OTHER_LANGUAGE.test(lines[opening] ?? '')) {
    throw new Refusal(
      'A header must be YAML between two lines of `---`. No other language is read.',
      opening + 1,
    );
  }
  if (!opensHeader(lines, opening)) {
    refuseStrayHeader(lines, opening);
    return { body: text };
  }

  const indent = /^\s*/.exec(lines[opening] ?? '')?.[0] ?? '';
  const rest = lines.slice(opening + 1);
  const dedented = rest.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  const closing = dedented.findIndex((line) => CLOSING.test(line));
  if (closing === -1) {
    throw new Refusal('The header is never closed. Add a line of `---` after its last key.', opening + 1);
  }

  const header = dedented.slice(0, closing);
  if (header.length > MAX_HEADER_LINES || header.join('\n').length > MAX_HEADER_LENGTH) {
    throw new Refusal(
      'The header is over the limit of 32 KB or 1,000 lines. Move long text below it.',
      opening + 1,
    );
  }

  const tidy = ['---', ...header, '---', ...rest.slice(closing + 1)].join('\n');
  // The engine is a blank because the header is parsed later, with line numbers.
  const file = matter(tidy, { engines: { yaml: () => ({}) } });
  if (file.matter.split('\n').length <= closing) {
    throw new Refusal(
      'The closing `---` must be alone on its line.',
      opening + file.matter.split('\n').length + 1,
    );
  }
  return { header: { text: file.matter, line: opening + 1 }, body: file.content };
}

/** The text of an instructions file without its header. Text with no readable header comes back whole. */
export function stripHeader(text: string): string {
  try {
    const { header, body } = splitHeader(text);
    const isProse =
      header && header.text.trim() !== '' && !header.text.split('\n').some((line) => KEY.test(line));
    return isProse ? text : body;
  } catch (error) {
    if (error instanceof Refusal) return text;
    throw error;
  }
}

/** The index of the first line that is not blank, a `#` line or an HTML comment. */
function skipPreamble(lines: string[]): number {
  let inComment = false;
  const index = lines.findIndex((line) => {
    const trimmed = line.trim();
    if (!inComment && !trimmed.startsWith('<!--')) return trimmed !== '' && !trimmed.startsWith('#');
    inComment = !trimmed.includes('-->');
    return false;
  });
  return index === -1 ? lines.length : index;
}

/** Blanks a fence that holds the header, so that line numbers stay true. */
function unwrapFence(lines: string[], start: number): void {
  const fence = FENCE.exec(lines[start] ?? '')?.[1];
  if (!fence || !OPENING.test(lines.slice(start + 1).find((line) => line.trim()) ?? '')) return;
  lines[start] = '';

  const afterHeader = lines.findIndex((line, index) => index > start + 1 && CLOSING.test(line)) + 1;
  const last = lines.findLastIndex((line) => line.trim() !== '');
  const closing = [afterHeader, last].find((index) => lines[index]?.trim() === fence);
  if (closing !== undefined) lines[closing] = '';
}

/** Under a title, dashes may be only a rule, so there they must be followed by a key that we know. */
function opensHeader(lines: string[], index: number): boolean {
  if (!OPENING.test(lines[index] ?? '')) return false;
  const isUnderTitle = lines.slice(0, index).some((line) => line.startsWith('#'));
  return !isUnderTitle || paragraphAt(lines, index + 1).some(isHeaderLine);
}

/** Reading a misplaced header as prose would drop its restrictions. */
function refuseStrayHeader(lines: string[], start: number): void {
  let inFence = false;
  let mayBeHeader = true;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (mayBeHeader && isHeaderLine(line)) {
      const advice = 'Put the header at the top of the file, between two lines of `---`.';
      throw new Refusal(`This looks like a header key, but it is not in a header. ${advice}`, index + 1);
    }
    if (index > start && FENCE.test(line)) inFence = !inFence;
    if (OPENING.test(line)) mayBeHeader = !inFence;
    else if (line.trim() === '') mayBeHeader = false;
  }
}

function paragraphAt(lines: string[], start: number): string[] {
  const rest = lines.slice(start + skipPreamble(lines.slice(start)));
  const end = rest.findIndex((line) => line.trim() === '' || CLOSING.test(line));
  return end === -1 ? rest : rest.slice(0, end);
}

/** Prose has labels too ("Output: a table"), but they start with a capital. */
function isHeaderLine(line: string): boolean {
  const key = KEY.exec(line)?.[1] ?? '';
  return /^[a-z]/.test(key) && (keyFor(key) !== undefined || soundsRestricting(key));
}
