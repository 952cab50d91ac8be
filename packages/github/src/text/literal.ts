import { oneLine, shorten } from '@muster/events';
import { fenced } from './code.ts';
import { fit } from './fit.ts';
import { cleaned, inert } from './inert.ts';

/** Entities, unlike backslashes, work in Markdown and in raw HTML such as a `<summary>`. */
const SYNTAX =
  /[&<>\\`*[\]|~]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|^[-+=:]|^#(?!\w)|(?<=^\d+)[.)](?= |$)/gi;
const NAMED_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** One line of plain text of at most `maxLength` characters, safe in a table cell or a `<summary>`. */
export function inlineText(text: string, maxLength: number): string {
  return escaped(inert(shorten(oneLine(cleaned(text)), maxLength)));
}

/** The same in a code font. It is a `<code>` element because a `<summary>` does not read backticks. */
export function inlineCode(text: string, maxLength: number): string {
  const code = shorten(oneLine(cleaned(text)), maxLength);
  return code === '' ? '' : `<code>${escaped(code)}</code>`;
}

/** A fenced block that its text cannot close. */
export function codeBlock(text: string, options: { language?: string; maxBytes: number }): string {
  return fit(cleaned(text), options.maxBytes, '_Cut to fit._', (code) => fenced(code, options.language));
}

function escaped(line: string): string {
  return line.replace(SYNTAX, (character) => NAMED_ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}
