import { parseDocument } from 'yaml';
import { Refusal } from '../problem.ts';
import { keyFor, PROSE_KEYS, RESTRICTING_KEYS, soundsRestricting } from './keys.ts';

/** A top-level key with the lines that belong to it. */
interface Entry {
  key: string;
  lines: string[];
  line: number;
}

const KEY = /^["']?([\w-]+)["']?\s*:/;
const BURIED_KEY = /^[^\p{L}]*([^:=：[]{1,40})[:=：[]|^([a-z]*[-_]?[tT]ools)\s/u;
const CALLER_KEYS = ['agents', 'mode', 'infer', 'enabled'];
/** Other products' files use these keys for notes to the reader. */
const BORROWED_KEYS = ['capabilities'];
const SIMPLY_QUOTED = /^("[^"\\]*"|'[^']*')$/;
const YAML_TEXT = /^(["'|>&]|\*[\w-]+$)/;
const YAML_VALUE = /^(["'|>&[{#]|\*[\w-]+$|$)/;
const DIALOGUE_LABELS = new Set([
  'user',
  'assistant',
  'context',
  'commentary',
  'example',
  'examples',
  'http',
  'https',
]);

/**
 * Rewrites what people type into the YAML that they meant, line for line.
 * Only sentences and keys that Muster ignores are quoted, so a broken restriction stays broken and is refused.
 */
export function repairHeader(text: string, firstLine: number): string {
  const entries = entriesOf(text, firstLine);
  return entries.flatMap((entry) => repairEntry(entry, entry === entries.at(-1))).join('\n');
}

function entriesOf(text: string, firstLine: number): Entry[] {
  let entry: Entry = { key: '', lines: [], line: firstLine };
  const entries = [entry];
  for (const [index, typed] of text.split('\n').entries()) {
    const line = typed.replace(/^[ \t\u00A0]+/, (indent) =>
      indent.replaceAll('\t', '  ').replaceAll('\u00A0', ' '),
    );
    const key = KEY.exec(line)?.[1];
    const isProse = isProseKey(entry.key);
    const startsEntry = key === undefined ? isProse && line.startsWith('#') : !(isProse && isLabel(key));
    if (startsEntry) {
      entry = { key: key ?? '', lines: [], line: firstLine + index };
      entries.push(entry);
    }
    entry.lines.push(line);
  }
  return entries;
}

function repairEntry(entry: Entry, isLast: boolean): string[] {
  const key = keyFor(entry.key);
  if (key && (RESTRICTING_KEYS.includes(key) || key === 'agents' || key === 'model') && key !== 'hooks') {
    return entry.lines.map(plainPunctuation);
  }
  if (entry.key === '' || (key && ![...PROSE_KEYS, ...BORROWED_KEYS].includes(key)) || isSoundYaml(entry))
    return entry.lines;

  refuseBuriedKey(entry);
  if (isLast) refuseSwallowedBody(entry);
  // In a description a lone `#` is text ("the # of tests"), so a comment there must stand apart.
  const comment = key === 'description' ? /\s\s#\s.*/ : /\s#\s.*/;
  const sentence = [valueOf(entry).replace(comment, ''), ...entry.lines.slice(1)]
    .map((line) => line.trim())
    .join('\n');
  const unquoted = sentence.trim().replace(/^["'“‘]([^]*)["'”’]$/, '$1');
  const folded = unquoted.replace(/(?<!\n)\n(?!\n)/g, ' ');
  return [`${entry.key}: ${JSON.stringify(folded)}`, ...entry.lines.slice(1).fill('')];
}

/** Undoes what word processors do, and quotes a lone `*`, which YAML takes for an alias. */
function plainPunctuation(line: string): string {
  return line
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replaceAll('\u00A0', ' ')
    .replace(/(^ *(?:- )?|: |\[)\*(?=\s*$|\]|:)/, '$1"*"');
}

/** A plain sentence is never sound: YAML would cut it at `#` and choke on `: `. */
function isSoundYaml(entry: Entry): boolean {
  const value = valueOf(entry);
  if (entry.lines.length === 1 && SIMPLY_QUOTED.test(value)) return true;
  const opensYaml = isProseKey(entry.key) ? YAML_TEXT : YAML_VALUE;
  if (!opensYaml.test(value)) return false;
  return (
    parseDocument(entry.lines.join('\n'), { prettyErrors: false, uniqueKeys: false }).errors.length === 0
  );
}

function refuseBuriedKey(entry: Entry): void {
  for (const [index, line] of entry.lines.entries()) {
    const match = index > 0 ? BURIED_KEY.exec(line) : null;
    const key = (match?.[1] ?? match?.[2] ?? '').replace(/["'“”‘’]/g, '').trim();
    const isKeyLike = !key.includes(' ') || keyFor(key) !== undefined;
    if (isKeyLike && (soundsRestricting(key) || CALLER_KEYS.includes(key))) {
      const advice = `Write \`${key}:\` at the start of its own line, or put the text in quotes.`;
      throw new Refusal(
        `\`${key}\` would be read as part of \`${entry.key}\`. ${advice}`,
        entry.line + index,
      );
    }
  }
}

/** With its closing dashes missing, a header runs on to the first rule in the prompt. */
function refuseSwallowedBody({ lines, line }: Entry): void {
  if (lines.some((text) => /<example|examples?:/i.test(text))) return;
  const start = lines.findIndex((text, index) => /^\S/.test(text) && lines[index - 1]?.trim() === '');
  if (start === -1) return;
  throw new Refusal(
    'The header runs into this text. Close it with a line of `---`, or indent the text.',
    line + start,
  );
}

function valueOf({ lines: [first = ''] }: Entry): string {
  return first.replace(KEY, '').trim();
}

function isProseKey(spelling: string): boolean {
  const key = keyFor(spelling);
  return key !== undefined && PROSE_KEYS.includes(key);
}

/** Long descriptions hold sample dialogues, whose `Context:` and `user:` lines are not keys. */
function isLabel(spelling: string): boolean {
  if (keyFor(spelling) || soundsRestricting(spelling)) return false;
  return DIALOGUE_LABELS.has(spelling) || /^[A-Z]/.test(spelling);
}
