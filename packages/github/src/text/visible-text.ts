import { Parser } from 'htmlparser2';
import type { Token } from 'markdown-it';
import { codeSpan, fenced } from './code.ts';
import { withoutInvisibles } from './inert.ts';
import { markdown, withTagFilter } from './markdown.ts';
import { writeBlocks } from './write-blocks.ts';

const IMAGE = '[image]';
const ENDS_LINE = /^(?:br|p|div|li|tr|pre|summary|blockquote|h[1-6])$/;
/** GitHub shows a footnote only where something refers to it. */
const FOOTNOTE = /^(\[\^[^\]\s]{1,100}\]):.*(?:\n.+)*/gm;

/** What a person sees of the text on GitHub, as plain Markdown, so that a model reads nothing that they could not. */
export function visibleText(text: string): string {
  const addresses = new Set<string>();
  const shown = writeBlocks(markdown.parse(withoutInvisibles(text), {}), {
    inline: (tokens) => withoutUnusedFootnotes(visibleInline(tokens, addresses), text),
    code: fenced,
    html: textOfHtml,
  });
  // Entities spell invisible characters too.
  return withoutInvisibles(shown);
}

/** The addresses of the images in a comment as GitHub rendered it, emoji aside. */
export function imageUrls(html: string): string[] {
  const urls = new Set<string>();
  new Parser({
    onopentag(tag, { src = '', class: classes = '' }) {
      if (tag === 'img' && /^https?:\/\//i.test(src) && !/\bemoji\b/.test(classes)) urls.add(src);
    },
  }).end(html);
  return [...urls];
}

/** Each address is given once, since one definition can be used any number of times. */
function visibleInline(tokens: Token[], addresses: Set<string>): string {
  let shown = '';
  let linkEnd = '';
  for (const token of tokens) {
    if (token.type === 'link_open') {
      const address = String(token.attrGet('href'));
      linkEnd = token.info === 'auto' || addresses.has(address) ? '' : `](${address})`;
      addresses.add(address);
      if (linkEnd !== '') shown += '[';
    } else {
      shown += token.type === 'link_close' ? linkEnd : visibleToken(token);
    }
  }
  return shown.trim();
}

function visibleToken({ type, content, markup }: Token): string {
  if (type === 'text') return content;
  if (type === 'code_inline') return codeSpan(content);
  if (type === 'html_inline') return /^<br\b/i.test(content) ? '\n' : textOfHtml(content);
  if (type === 'image') return IMAGE;
  return type === 'softbreak' || type === 'hardbreak' ? '\n' : markup;
}

function textOfHtml(html: string): string {
  let shown = '';
  new Parser({
    ontext: (text) => (shown += text),
    onclosetag(tag) {
      if (tag === 'img') shown += IMAGE;
      else if (tag === 'td' || tag === 'th') shown += ' ';
      else if (ENDS_LINE.test(tag)) shown += '\n';
    },
  }).end(withTagFilter(html));
  return shown.trim();
}

function withoutUnusedFootnotes(paragraph: string, whole: string): string {
  return paragraph.replace(FOOTNOTE, (note, label: string) => (whole.split(label, 3).length > 2 ? note : ''));
}
