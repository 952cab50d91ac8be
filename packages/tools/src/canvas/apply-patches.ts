import { MusterError } from '@muster/events';
import { find, type Located, parseMarkup } from './markup.ts';
import type { Patch } from './patch.ts';

interface Splice {
  start: number;
  end: number;
  text: string;
}

/** In HTML their content is not markup, so it is not escaped. */
const RAW_TEXT = ['style', 'script'];

/** Each patch sees the result of those before it. Only the bytes that a patch names are touched. */
export function applyPatches(original: string, patches: Patch[]): string {
  const newline = original.includes('\r\n') ? '\r\n' : '\n';
  return patches.reduce((source, patch, index) => {
    try {
      const [value, old] = [patch.value, patch.old].map((text) => text?.replaceAll(/\r?\n/g, newline));
      return applyPatch(source, { ...patch, value, old });
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
      throw new MusterError(`Patch ${index + 1} failed, so nothing was changed. ${error.message}`);
    }
  }, original);
}

function applyPatch(source: string, patch: Patch): string {
  const matches = find(parseMarkup(source), patch.selector);
  if (matches.length > 1 && !patch.all) {
    const lines = matches.slice(0, 10).map(({ whole }) => whole.startLine);
    throw new MusterError(
      `${patch.selector} matches ${matches.length} elements (lines ${lines.join(', ')}). Narrow it, or set all.`,
    );
  }
  const splices = matches.flatMap((match) => splicesFor(source, match, patch));
  let [result, position] = ['', 0];
  for (const { start, end, text } of splices.toSorted((first, second) => first.start - second.start)) {
    // A match inside one that has been replaced went with it.
    if (start < position) continue;
    result += source.slice(position, start) + text;
    position = end;
  }
  return result + source.slice(position);
}

function splicesFor(source: string, match: Located, patch: Patch): Splice[] {
  const { action, attributes, value } = patch;
  const start = match.whole.startOffset;
  const end = start + source.slice(start, match.whole.endOffset).trimEnd().length;
  if (action === 'attributes') {
    if (!attributes) throw new MusterError('The action attributes needs attributes.');
    return Object.entries(attributes).flatMap(([name, wanted]) => setAttribute(source, match, name, wanted));
  }

  const lead = /\r?\n[ \t]*$/.exec(source.slice(Math.max(0, start - 200), start))?.[0] ?? '';
  if (action === 'remove') {
    const isAloneOnLine = /^\r?\n/.test(source.slice(end, end + 2));
    return [{ start: isAloneOnLine ? start - lead.length : start, end, text: '' }];
  }
  if (value === undefined) throw new MusterError(`The action ${action} needs a value.`);
  if (action === 'replace') return [narrowed(source, { start, end, text: value }, patch.old)];
  if (action === 'before') return [{ start, end: start, text: value + lead }];
  if (action === 'after') return [{ start: end, end, text: lead + value }];
  return [changeContent(source, match, { ...patch, value })];
}

function changeContent(source: string, match: Located, patch: Patch & { value: string }): Splice {
  const { element, whole, startTag } = match;
  const isSvg = element.namespace?.endsWith('/svg');
  const isEscaped = patch.action === 'text' && (isSvg || !RAW_TEXT.includes(element.name));
  const text = isEscaped ? escaped(patch.value) : patch.value;
  const [start, end] = [startTag.endOffset, whole.endTag?.startOffset ?? whole.endOffset];
  if (!whole.endTag && start === end) {
    if (!isSvg) throw new MusterError(`<${element.name}> cannot hold anything. Use replace or attributes.`);
    return { start: end - '/>'.length, end, text: `>${text}</${element.name}>` };
  }
  if (patch.action !== 'append') return narrowed(source, { start, end, text }, patch.old);

  const content = source.slice(start, end).trimEnd();
  const position = start + content.length;
  return { start: position, end: position, text: (/^\r?\n[ \t]*/.exec(content)?.[0] ?? '') + text };
}

/** With `old`, only that text is replaced: one rule of a style sheet, say. */
function narrowed(source: string, splice: Splice, old: string | undefined): Splice {
  if (!old) return splice;
  const [before = '', ...rest] = source.slice(splice.start, splice.end).split(old);
  if (rest.length !== 1)
    throw new MusterError(`old is in that element ${rest.length} times, and must be there once.`);
  const start = splice.start + before.length;
  return { start, end: start + old.length, text: splice.text };
}

function setAttribute(source: string, match: Located, name: string, value: string | number | null): Splice[] {
  if (!/^[^\s"'<>/=]+$/.test(name)) throw new MusterError(`${name} is not the name of an attribute.`);
  const { startOffset, endOffset } = match.startTag;
  const tag = source.slice(startOffset, endOffset);
  const place = match.whole.attrs?.[name.toLowerCase()];
  if (!place) {
    const position = startOffset + tag.replace(/\s*\/?>$/, '').length;
    return value === null ? [] : [{ start: position, end: position, text: ` ${name}=${quoted(value, '"')}` }];
  }

  const { startOffset: start, endOffset: end } = place;
  if (value === null)
    return [{ start: startOffset + source.slice(startOffset, start).trimEnd().length, end, text: '' }];
  return [
    { start: start + name.length, end, text: `=${quoted(value, source[end - 1] === "'" ? "'" : '"')}` },
  ];
}

function quoted(value: string | number, mark: string): string {
  return mark + escaped(String(value)).replaceAll(mark, mark === '"' ? '&quot;' : '&#39;') + mark;
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
