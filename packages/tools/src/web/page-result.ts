import { MusterError, type ToolResult, untrusted } from '@muster/events';
import { z } from 'zod';
import { wholeNumber } from '../shared/whole-number.ts';
import { count, joinLines } from '../shared/wording.ts';

/** About 5,000 tokens. Research reads many pages, and pays for each again on every later step. */
const PART_LENGTH = 20_000;

export const pageInput = z.object({ url: z.string(), part: wholeNumber.optional() });
export type PageInput = z.infer<typeof pageInput>;

/** One part of a page's text. `pages` lets the review gate check quotes against exactly what the model was shown. */
export function pageResult(
  { url: asked, part }: PageInput,
  { url, text }: { url: string; text: string },
  note?: string | false,
): ToolResult {
  const parts = split(text);
  const number = part || 1;
  const shown = parts[number - 1];
  if (shown === undefined) throw new MusterError(`${url} has only ${count(parts.length, 'part')}.`);
  return {
    status: 'done',
    output: joinLines(
      untrusted(shown),
      url !== asked && `[From ${url}]`,
      number < parts.length && `[Part ${number} of ${parts.length}. Continue with part ${number + 1}.]`,
      note,
    ),
    outcome: count(shown.split(/\s+/).filter(Boolean).length, 'word'),
    pages: [...new Set([asked.trim(), url])],
  };
}

/** At the end of a line where there is one near, so that a sentence is seldom cut in two. */
function split(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > PART_LENGTH) {
    const lineEnd = text.slice(start, start + PART_LENGTH).lastIndexOf('\n');
    const length = lineEnd > PART_LENGTH / 2 ? lineEnd : PART_LENGTH;
    parts.push(text.slice(start, (start += length)));
  }
  return [...parts, text.slice(start)].map((part) => part.trim().toWellFormed());
}
