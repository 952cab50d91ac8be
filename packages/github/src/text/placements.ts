import { Parser } from 'htmlparser2';
import type { Env } from 'markdown-it';
import { markdown, withTagFilter } from './markdown.ts';

export type Placement = 'code' | 'code-block' | 'link' | 'quote' | 'struck';

const PLACEMENTS = new Map<string, Placement>([
  ['a', 'link'],
  ['blockquote', 'quote'],
  ['q', 'quote'],
  ['pre', 'code-block'],
  ['code', 'code'],
  ['kbd', 'code'],
  ['samp', 'code'],
  ['tt', 'code'],
  ['del', 'struck'],
  ['s', 'struck'],
  ['strike', 'struck'],
]);

/** Private-use characters, which Markdown treats as letters. */
const MARK = /\uE000(\d+)\uE001/g;

/**
 * What surrounds each of the ascending offsets once GitHub has rendered the text: nothing, for prose. An offset
 * that nobody sees, such as one in an HTML comment or a link's address, is left out.
 */
export function placementsOf(text: string, offsets: number[]): Map<number, Placement[]> {
  const placements = new Map<number, Placement[]>();
  if (offsets.length === 0) return placements;

  const open = new Map<Placement, number>();
  const count = (tag: string, step: number): void => {
    const placement = PLACEMENTS.get(tag);
    if (placement) open.set(placement, (open.get(placement) ?? 0) + step);
  };
  new Parser({
    onopentagname: (tag) => count(tag, 1),
    onclosetag: (tag) => count(tag, -1),
    ontext(shown) {
      const around = [...open].filter(([, depth]) => depth > 0).map(([placement]) => placement);
      for (const [, offset] of shown.matchAll(MARK)) placements.set(Number(offset), around);
    },
  }).end(withTagFilter(markdown.render(marked(text, offsets), { references: linkDefinitions() })));
  return placements;
}

/** The parser reports no positions within a line, so each offset is carried through it as a mark. */
function marked(text: string, offsets: number[]): string {
  const clean = text.replace(/^\uFEFF/, ' ').replace(/[\uE000\uE001]/g, '\uFFFD');
  const pieces = offsets.map(
    (offset, index) => `\uE000${offset}\uE001${clean.slice(offset, offsets[index + 1])}`,
  );
  return clean.slice(0, offsets[0]) + pieces.join('');
}

/** A link finds its definition by its label, whatever marks either holds. */
function linkDefinitions(): Env['references'] {
  const unmarked = (label: string | symbol): string => String(label).replace(MARK, '');
  return new Proxy(
    {},
    {
      get: (definitions, label) => Reflect.get(definitions, unmarked(label)),
      set: (definitions, label, link) => Reflect.set(definitions, unmarked(label), link),
    },
  );
}
