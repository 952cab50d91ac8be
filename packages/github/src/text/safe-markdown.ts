import MarkdownIt from 'markdown-it';
import { fenced } from './code.ts';
import { fit } from './fit.ts';
import { cleaned } from './inert.ts';
import { PARSER_OPTIONS } from './markdown.ts';
import { safeInline } from './safe-inline.ts';
import { type Pen, writeBlocks } from './write-blocks.ts';

export interface SafeMarkdownOptions {
  maxBytes: number;
  /** The address of the uncut text. */
  whole?: string;
}

// Link definitions are shown as text: one long address used many times would multiply the size.
const parser = new MarkdownIt({ ...PARSER_OPTIONS, linkify: true }).disable('reference');
const htmlContentParser = new MarkdownIt({ ...PARSER_OPTIONS, linkify: true }).disable([
  'reference',
  'html_block',
  'code',
]);

/**
 * The one filter for text that a model or a user wrote. The text is parsed and written out again from a small
 * set of parts, so nothing in it can act on GitHub or reach into the template around it.
 */
export function safeMarkdown(text: string, { maxBytes, whole }: SafeMarkdownOptions): string {
  const pen: Pen = {
    inline: safeInline,
    // A suggestion would be a commit at one click that nothing has proved.
    code: (code, language) => fenced(cleaned(code), /^suggestion/i.test(language) ? '' : language),
    html: (html) => writeBlocks(htmlContentParser.parse(withoutComments(html), {}), pen),
  };
  const notice = whole === undefined ? '_Cut to fit._' : `_Cut to fit: [read the whole text](${whole})._`;
  return fit(cleaned(text), maxBytes, notice, (kept) => writeBlocks(parser.parse(kept, {}), pen));
}

/** A comment that is never closed stays, as text, so that the rest of a report is not lost. */
function withoutComments(html: string): string {
  return html.replace(/<!--[^]*?(-->|$)/g, (comment, end: string) => (end === '' ? comment : ''));
}
