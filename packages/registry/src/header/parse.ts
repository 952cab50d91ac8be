import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@muster/events';
import { type Document, isMap, isNode, isScalar, LineCounter, type Pair, parseDocument, visit } from 'yaml';
import { isKnownTool } from '../access/tool-names.ts';
import { Refusal } from '../problem.ts';
import { intendedKey, type Key, keyFor, keysReadUnder, OPTIONAL_KEYS, soundsRestricting } from './keys.ts';
import { repairHeader } from './repair.ts';
import { type Header, headerSchema } from './schema.ts';

export interface ParsedHeader {
  header: Header;
  /** Keys that were passed over, and why. */
  ignored: Map<Key, string>;
  lineOf: (key: Key) => number | undefined;
}

interface Source {
  document: Document;
  lineOf(node: unknown): number;
}

interface Field {
  spelling: string;
  value: unknown;
  line: number;
}

export function parseHeader(text: string, firstLine: number): ParsedHeader {
  const source = parseYaml(text, firstLine);
  const fields = knownFields(source);
  const ignored = new Map<Key, string>();

  for (;;) {
    const kept = [...fields].filter(([key]) => !ignored.has(key));
    const result = headerSchema.safeParse(
      Object.fromEntries(kept.map(([key, { value }]) => [key, value ?? undefined])),
    );
    if (result.success) return { header: result.data, ignored, lineOf: (key) => fields.get(key)?.line };

    const [issue] = result.error.issues;
    const key = issue?.path[0] as Key;
    const { spelling = key, line = firstLine } = fields.get(key) ?? {};
    if (!OPTIONAL_KEYS.includes(key)) throw new Refusal(`\`${spelling}\`: ${issue?.message}`, line);
    ignored.set(key, `\`${spelling}\` is ignored. ${issue?.message}`);
  }
}

function parseYaml(text: string, firstLine: number): Source {
  const lineCounter = new LineCounter();
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, stringKeys: true };
  const document = parseDocument(repairHeader(text, firstLine), options);
  const lineAt = (offset = 0): number => firstLine + lineCounter.linePos(offset).line - 1;

  // An unknown tag is only a warning to YAML, but `- !bash` would lose its meaning.
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (fault) {
    const advice = 'Check the indentation and quotes, and that a line of `---` closes the header.';
    throw new Refusal(`The header is not valid YAML: ${fault.message}. ${advice}`, lineAt(fault.pos[0]));
  }
  return { document, lineOf: (node) => lineAt(isNode(node) ? node.range?.[0] : 0) };
}

function knownFields(source: Source): Map<Key, Field> {
  const { contents } = source.document;
  const fields = new Map<Key, Field>();
  if (contents === null || (isScalar(contents) && contents.value === null)) return fields;
  if (!isMap(contents)) {
    throw new Refusal(
      'The header must be lines of `key: value`, with a space after the colon.',
      source.lineOf(contents),
    );
  }

  for (const pair of contents.items.flatMap((item) => pairsToRead(item, source))) {
    const field = fieldOf(pair, source);
    const key = keyFor(field.spelling);
    if (!key) continue;
    const earlier = fields.get(key);
    if (earlier && !isDeepStrictEqual(earlier.value, field.value)) {
      const message = `\`${field.spelling}\` disagrees with \`${earlier.spelling}\` on line ${earlier.line}. Keep one.`;
      throw new Refusal(message, field.line);
    }
    fields.set(key, field);
  }
  return fields;
}

/** A known key itself. Under an unknown one, whichever keys count there. */
function pairsToRead(pair: Pair, source: Source): Pair[] {
  const spelling = String(pair.key);
  // Our `capabilities` is a list. Other products keep their restrictions in a map of that name.
  const isBorrowed = keyFor(spelling) === 'capabilities' && isMap(pair.value);
  if (keyFor(spelling) && !isBorrowed) return [pair];
  refuseUnreadRestriction(fieldOf(pair, source));
  if (!isMap(pair.value)) return [];
  const nested = keysReadUnder(spelling);
  return pair.value.items.filter((item) => nested.some((key) => key === keyFor(String(item.key))));
}

function refuseUnreadRestriction({ spelling, value, line }: Field): void {
  if (value === true && /^(allow|can)/i.test(spelling)) return;
  const isOffOrRules = typeof value !== 'string' || /^(false|no|off|deny|ask)$/i.test(value);
  const isStraySwitch = isKnownTool(spelling) && value !== true && value !== null && isOffOrRules;
  if (!isStraySwitch && !soundsRestricting(spelling) && spelling !== '<<') return;
  const intended = intendedKey(spelling);
  const advice = intended
    ? `Did you mean \`${intended}\`?`
    : 'Say it under `tools` or `permissions`, or remove it.';
  throw new Refusal(`\`${spelling}\` looks like a restriction, but Muster cannot read it. ${advice}`, line);
}

function fieldOf(pair: Pair, source: Source): Field {
  const spelling = String(pair.key);
  const line = source.lineOf(pair.key);
  const node = pair.value;
  if (!isNode(node)) return { spelling, value: null, line };
  if (keyFor(spelling)) refuseRepeatedKeys(node, source);

  try {
    // The round trip refuses an alias that contains itself.
    const value: unknown = JSON.parse(JSON.stringify(node.toJS(source.document, { maxAliasCount: 50 })));
    return { spelling, value, line };
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    throw new Refusal(
      `\`${spelling}\` cannot be read: ${cause}. Write the value out, with any \`*\` in quotes.`,
      line,
    );
  }
}

function refuseRepeatedKeys(node: Parameters<typeof visit>[0], source: Source): void {
  visit(node, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (seen.has(String(key)))
          throw new Refusal(`\`${String(key)}\` is given twice. Keep one.`, source.lineOf(key));
        seen.add(String(key));
      }
    },
  });
}
