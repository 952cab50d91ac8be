import { markdown } from './markdown.ts';

/** The source of each paragraph and each outermost list item, with any code block that follows it. */
export function passagesOf(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  const spans: [number, number][] = [];
  for (const { type, level, map } of markdown.parse(text, {})) {
    if (!map) continue;
    const last = spans.at(-1);
    if (type === 'fence' && level === 0 && last) last[1] = map[1];
    if ((type === 'paragraph_open' && level === 0) || (type === 'list_item_open' && level === 1))
      spans.push([...map]);
  }
  return spans.map(([from, to]) => lines.slice(from, to).join('\n').trimEnd());
}
