import type { CheckedQuote, ToolResult } from '@muster/events';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';

type Root = ReturnType<typeof fromMarkdown>;
type Node = Root | Root['children'][number];
type Claim = Omit<CheckedQuote, 'status'>;

/** Outside a block quote, fewer words in quotation marks are a name or a term. */
const FEWEST_INLINE_WORDS = 5;
const IN_MARKS = /“([^”]+)”|"([^"]+)"/g;
const OMISSION = /…|\.{3}/;
/** A dash after the closing mark, after a sentence or at the start of a line, then a link or a bare address on the same line. */
const ATTRIBUTION =
  /(?<=["”.!?\n]) *(?:—|–|--?) ?(?:[^\n\uFFFC]{0,300}\uFFFC([^\uFFFC]+)\uFFFC|[^\n\uFFFC]{0,300}?(https?:\/\/\S*[^\s.,;:)]))[^\n]*/g;
/** Signs, separators and units stay with a number, so that −1.5% is never taken for 15. */
const WORD =
  /(?:(?<![\p{L}\d])-)?\d+(?:[.,]\d+)*|[%<>≤≥\p{Sc}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}])+/gu;

/** Looks for each of a report's quotes in the text that the agent was shown of its page. */
export function findQuotes(report: string, results: ToolResult[]): CheckedQuote[] {
  const claims = claimsIn(fromMarkdown(report)).filter(({ text }) => wordsOf(text).length > 0);
  if (claims.length === 0) return [];

  const pages = results.flatMap(({ pages: urls, output }) =>
    urls ? [{ urls: urls.map(pageKey), readings: readingsOf(output) }] : [],
  );
  return claims.flatMap(({ text, url }): CheckedQuote[] => {
    if (!url && pages.length === 0) return [];
    const sources = pages.filter(({ urls }) => !url || urls.includes(pageKey(url)));
    if (sources.length === 0) return [{ text, url, status: 'page-not-fetched' }];
    const isFound = sources.some(({ readings }) => readings.some((words) => holds(words, text)));
    return [{ text, url, status: isFound ? 'found' : 'not-in-page' }];
  });
}

function claimsIn(node: Node): Claim[] {
  if (node.type === 'blockquote') return blockClaims(node);
  if (node.type === 'paragraph') return inlineClaims(node);
  return childrenOf(node).flatMap(claimsIn);
}

/** `> "Words" — [Source](url)`. One with neither marks nor a source is a note. */
function blockClaims(block: Node): Claim[] {
  const text = textOf(block);
  const attributions = [...text.matchAll(ATTRIBUTION)];
  if (attributions.length === 0) {
    const marked = markedIn(text);
    const link = childrenOf(childrenOf(block).at(-1) ?? block).at(-1);
    if (marked.length > 0 || link?.type !== 'link') return marked;
    return [{ text: tidied(text.slice(0, -textOf(link).length)), url: link.url }].filter(({ url }) =>
      /^https?:/.test(url),
    );
  }
  return attributions.map(({ index, 1: link, 2: bare }, position) => {
    const previous = attributions[position - 1];
    const words = text.slice(previous ? previous.index + previous[0].length : 0, index);
    return { text: tidied(words), url: link ?? bare };
  });
}

/** A table is a paragraph here, with a row on each line. */
function inlineClaims(paragraph: Node): Claim[] {
  const text = textOf(paragraph);
  return (text.startsWith('|') ? text.split('\n') : [text])
    .flatMap(markedIn)
    .filter((claim) => claim.url && wordsOf(claim.text).length >= FEWEST_INLINE_WORDS);
}

/** Text in quotation marks, each with the next link, or else the one before it. */
function markedIn(text: string): Claim[] {
  const links = [...text.matchAll(/\uFFFC([^\uFFFC]+)\uFFFC/g)];
  return [...text.matchAll(IN_MARKS)].map((match) => {
    const link = links.find(({ index }) => index >= match.index + match[0].length) ?? links.at(-1);
    return { text: tidied(match[0]), url: link?.[1] };
  });
}

/** A node's words, with the address of each web link after its text, between two object-replacement characters. */
function textOf(node: Node): string {
  if (node.type === 'link' && /^https?:/.test(node.url)) return `${toString(node)}\uFFFC${node.url}\uFFFC`;
  if (node.type === 'break') return '\n';
  if (!('children' in node)) return toString(node);
  const isBlock = ['root', 'blockquote', 'list', 'listItem'].includes(node.type);
  return childrenOf(node)
    .map(textOf)
    .join(isBlock ? '\n' : '');
}

function childrenOf(node: Node): Node[] {
  return 'children' in node ? node.children : [];
}

function tidied(text: string): string {
  return text
    .replaceAll(/\uFFFC[^\uFFFC]*\uFFFC/g, '')
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/^[\s"“]+|[\s"”]+$/g, '');
}

/** As it was sent, for plain text and JSON, and as Markdown shows it. */
function readingsOf(output: string): string[] {
  const body = output.replace(/^<untrusted>\n/, '');
  return [body, tidied(textOf(fromMarkdown(body)))].map((text) => ` ${wordsOf(text).join(' ')} `);
}

/** The same words in the same order. An ellipsis may stand for others. */
function holds(page: string, quote: string): boolean {
  let position = 0;
  return quote
    .split(OMISSION)
    .map(wordsOf)
    .filter((words) => words.length > 0)
    .every((words) => {
      const passage = ` ${words.join(' ')} `;
      const start = page.indexOf(passage, position);
      position = start + passage.length - 1;
      return start !== -1;
    });
}

function wordsOf(text: string): string[] {
  return text.normalize('NFKC').toLowerCase().replaceAll('−', '-').replaceAll('\u00AD', '').match(WORD) ?? [];
}

function pageKey(address: string): string {
  const url = URL.parse(address);
  return url ? url.host + url.pathname.replace(/\/$/, '') + url.search : address;
}
