import { clip, oneLine, shorten } from '@muster/events';
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { find, locate, parseMarkup } from './markup.ts';

/** A row for each element, with its line, attributes and own text. With a selector, the matches' exact source. */
export function outline(source: string, selector?: string): string[] {
  const document = parseMarkup(source);
  if (!selector) return rowsOf(document.children, 0);
  return find(document, selector).flatMap(({ whole }) => [
    `[line ${whole.startLine}]`,
    ...source
      .slice(whole.startOffset, whole.endOffset)
      .split(/\r?\n/)
      .map((line) => clip(line, 4000)),
  ]);
}

function rowsOf(nodes: AnyNode[], depth: number): string[] {
  return nodes.filter(isTag).flatMap((element) => {
    const line = locate(element)?.whole.startLine;
    if (line === undefined) return rowsOf(element.children, depth);
    return [`${line}\t${' '.repeat(depth)}${describe(element)}`, ...rowsOf(element.children, depth + 1)];
  });
}

function describe({ name, attribs, children }: Element): string {
  const { id, class: classes = '', ...others } = attribs;
  const names = classes.split(/\s+/).filter(Boolean);
  const text = children
    .filter(isText)
    .map(({ data }) => data)
    .join(' ');
  return [
    [id ? `${name}#${id}` : name, ...names].join('.'),
    ...Object.entries(others).map(([key, value]) => `${key}=${brief(value, 40)}`),
    ...(text.trim() ? [brief(text, 60)] : []),
  ].join(' ');
}

function brief(text: string, length: number): string {
  return JSON.stringify(shorten(oneLine(text), length));
}
