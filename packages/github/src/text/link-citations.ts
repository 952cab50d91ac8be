import { JOINER } from './inert.ts';
import { placementsOf } from './placements.ts';

/** Links each `path:line`, bare or alone in a code span. Those in code blocks and links are left as they are. */
export function linkCitations(markdown: string, links: { text: string; url: string }[]): string {
  if (links.length === 0) return markdown;
  const urls = new Map(links.map(({ text, url }) => [text, url]));
  const spellings = [...urls.keys()]
    .sort((first, second) => second.length - first.length)
    .map(patternOf)
    .join('|');
  const citation = new RegExp(
    String.raw`(?<![\\\x60])\x60(?:${spellings})\x60(?!\x60)|(?<![\w./\\@\x60-])(?:${spellings})(?!\w|[-:]\d)`,
    'g',
  );

  // The end of each is always inside its text, and never next to emphasis that starts it.
  const probeOf = (text: string, at: number): number => at + text.length - 1;
  const probes = [...markdown.matchAll(citation)].map((match) => probeOf(match[0], match.index));
  const placements = placementsOf(markdown, probes);

  return markdown.replace(citation, (text, at: number) => {
    const around = placements.get(probeOf(text, at))?.filter((placement) => placement !== 'quote');
    const url = urls.get(text.replaceAll(JOINER, '').replace(/`|\\(?=[\W_])/g, ''));
    if (url === undefined || around?.join() !== (text.startsWith('`') ? 'code' : '')) return text;
    const notAnImage = markdown[at - 1] === '!' ? JOINER : '';
    return `${notAnImage}[${text}](${url.replace(/[()<> ]/g, percentEncoded)})`;
  });
}

/** Matches the text as typed, and as `safeMarkdown` writes it. */
function patternOf(text: string): string {
  return text.replace(/[\0-/:-@[-`{-~]/g, (mark) => String.raw`\\?\x${hexOf(mark)}${JOINER}?`);
}

function percentEncoded(character: string): string {
  return `%${hexOf(character)}`;
}

function hexOf(character: string): string {
  return Buffer.from(character).toString('hex');
}
