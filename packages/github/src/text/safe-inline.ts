import type { Token } from 'markdown-it';
import { codeSpan } from './code.ts';
import { cleaned, inert, JOINER } from './inert.ts';

interface Part {
  kind: 'text' | 'code' | 'address' | 'link-start' | 'link-end' | 'markup' | 'break';
  value: string;
}

const DROPPED_HTML = /^<(?:!--|\/?(?:img|picture|source|video|audio|details|summary)(?=[\s/>]))/i;
const FORMATTING_TAG = /^<(b|i|em|strong|code|kbd|sub|sup|ins|del)>$/;

/** A plain `[word]` is matched only to be left alone: with no definitions, it is never a link or a box. */
const SYNTAX =
  /(\[[a-z]{2,20}\](?![(:[]))|[\\`*[\]~]|(?<![a-z\d])_|_(?![a-z\d])|<|&(?=#?\w+;)|:(?=\/\/)|(?<=www)\./gi;
const BLOCK_START = /^(?:[-+*](?=\s|$)|#(?=#*(?:\s|$))|>|~(?=~~)|[-=*_|:](?=[-=*_|:\s]*$))/;

/** One paragraph, heading or table cell. */
export function safeInline(tokens: Token[]): string {
  const parts = joined(partsOf(tokens)).map((part) =>
    part.kind === 'break' ? part : { ...part, value: cleaned(part.value).replaceAll('\n', ' ') },
  );
  const written = parts.map((part, index) => write(part, parts.slice(index + 1, index + 6)));
  return written
    .join('')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '')
    .map((line) => line.replace(BLOCK_START, '\\$&').replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2'))
    .join('\n');
}

function* partsOf(tokens: Token[]): Generator<Part> {
  const queue = tokens.toReversed();
  let address = '';
  for (let token = queue.pop(); token; token = queue.pop()) {
    const { type, content, markup } = token;
    if (type === 'code_inline') yield { kind: 'code', value: content };
    else if (type === 'softbreak' || type === 'hardbreak') yield { kind: 'break', value: '\n' };
    else if (type === 'html_inline') yield* htmlParts(content, queue);
    else if (type === 'link_open' && token.info === 'auto') yield bareLink(token, queue);
    else if (type === 'link_open') {
      address = String(token.attrGet('href'));
      yield { kind: 'link-start', value: '' };
    } else if (type === 'link_close') yield { kind: 'link-end', value: address };
    else if (token.nesting === 0) yield { kind: 'text', value: content };
    else yield { kind: 'markup', value: markup };
  }
}

/** A simple pair of formatting tags is kept. Any other tag, such as the one in `List<String>`, is shown as text. */
function htmlParts(html: string, queue: Token[]): Part[] {
  if (DROPPED_HTML.test(html)) return [];
  if (/^<br\s*\/?>$/i.test(html)) return [{ kind: 'break', value: '\n' }];
  const [close, inside] = queue.slice(-2);
  const isPair = close?.type === 'html_inline' && close.content === html.replace('<', '</');
  if (!FORMATTING_TAG.test(html) || !isPair || inside?.type !== 'text')
    return [{ kind: 'text', value: html }];
  queue.splice(-2);
  return [
    { kind: 'markup', value: html },
    { kind: 'text', value: inside.content },
    { kind: 'markup', value: close.content },
  ];
}

function bareLink(open: Token, queue: Token[]): Part {
  const [, label] = queue.splice(-2);
  const address = String(open.attrGet('href'));
  return /^https?:\/\//i.test(address)
    ? { kind: 'address', value: address }
    : { kind: 'text', value: label?.content ?? '' };
}

/** Text on both sides of something that was dropped reads as one, so it is judged as one. */
function joined(parts: Iterable<Part>): Part[] {
  const result: Part[] = [];
  for (const part of parts) {
    const last = result.at(-1);
    if (last?.kind === 'text' && part.kind === 'text') last.value += part.value;
    else result.push(part);
  }
  return result;
}

function write({ kind, value }: Part, following: Part[]): string {
  switch (kind) {
    case 'text':
      return writeText(value, following);
    case 'code':
      // The joiner keeps this span's backticks apart from those of one that may come next.
      return (
        codeSpan(value || ' ') + (following[0]?.kind === 'code' || following[0]?.value === '' ? JOINER : '')
      );
    case 'address':
      return `<${value}>`;
    case 'link-start':
      return '[';
    case 'link-end':
      return `](${value.replace(/[()&]/g, '\\$&')})`;
    default:
      return value;
  }
}

function writeText(text: string, following: Part[]): string {
  const next = following.flatMap((part) => (part.kind === 'markup' ? [] : part.value.slice(0, 300))).join('');
  const escaped = inert(text, next).replace(SYNTAX, (syntax, word?: string) => {
    return word ?? (syntax === '<' ? '&lt;' : `\\${syntax}`);
  });
  return following[0]?.kind === 'link-start' ? escaped.replace(/!$/, '\\!') : escaped;
}
