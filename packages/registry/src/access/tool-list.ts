import { MusterError } from '@muster/events';
import { z } from 'zod';
import { DIALECTS } from '../dialects/table.ts';
import { flagSchema, reading } from '../header/values.ts';
import { foldName } from '../spelling.ts';
import { isKnownTool, restrictedToolsNamed, toolsNamed } from './tool-names.ts';

/** One item of a list of tools, such as `Read` or `Bash(git:*)`. */
export interface ToolEntry {
  written: string;
  tools: string[];
  /** Empty when the whole tool is meant. */
  patterns: string[];
}

export interface ToolChoice {
  /** A list is all that the agent gets. A map only switches tools on and off. */
  form: 'list' | 'map';
  on: ToolEntry[];
  off: ToolEntry[];
}

const NARROW_TOOLS = new Map(
  DIALECTS.flatMap(({ narrowTools = {} }) => Object.entries(narrowTools)).map(([name, meaning]) => [
    foldName(name),
    meaning,
  ]),
);

const ITEM = /(?:\([^()]*\)|[^,;\n()])+/g;
const EXCEPTION = /^[!-]\s*/;
const EXCEPTION_IN_WORDS = /(^|\s)(except|excluding|without|but|not?|never)\s/i;

const listSchema = z.union([z.string(), z.array(z.string())], 'Write a list of tool names.');

export const toolsSchema = z
  .union(
    [z.string(), z.array(z.string()), z.boolean(), z.record(z.string(), flagSchema)],
    'Write a list of tool names, or a map of tool names to true or false.',
  )
  .transform(reading(readChoice));

export const deniedToolsSchema = listSchema.transform(reading(readRestrictedList));

export function readRestrictedList(list: string | string[]): ToolEntry[] {
  return itemsOf(list).map((item) => entryOf(item, restrictedToolsNamed));
}

function readChoice(value: string | string[] | boolean | Record<string, boolean>): ToolChoice {
  if (typeof value === 'boolean') return readChoice(value ? 'all' : 'none');
  if (value === 'inherit') return readChoice({});

  if (typeof value === 'string' || Array.isArray(value)) {
    const items = itemsOf(value);
    const exceptions = items
      .filter((item) => EXCEPTION.test(item))
      .map((item) => item.replace(EXCEPTION, ''));
    const on = items.filter((item) => !EXCEPTION.test(item)).map((item) => entryOf(item, toolsNamed));
    return { form: 'list', on, off: readRestrictedList(exceptions) };
  }

  const names = Object.keys(value);
  const on = names.filter((name) => value[name]).map((name) => entryOf(name, toolsNamed));
  return { form: 'map', on, off: readRestrictedList(names.filter((name) => !value[name])) };
}

function itemsOf(list: string | string[]): string[] {
  // Joined first, because YAML cuts an unquoted `[Bash(a:*, b:*)]` at the comma.
  const text = typeof list === 'string' ? list.replace(/^\s*\[([^]*)\]\s*$/, '$1') : list.join(',');
  if (/[()]/.test(text.replace(ITEM, ''))) {
    throw new MusterError('Its brackets do not pair up. Write a narrowed tool like Bash(git:*).');
  }
  const items = (text.match(ITEM) ?? []).map((item) =>
    item
      .trim()
      .replace(/\s+/g, ' ')
      .replace(/^["'`]|["'`]$/g, ''),
  );
  return items.filter((item) => item !== '').flatMap(splitAtSpaces);
}

/** `Read Grep` is two tools, but `Microsoft Docs` is one. */
function splitAtSpaces(item: string): string[] {
  if (EXCEPTION_IN_WORDS.test(item.replace(/\(.*\)/, ''))) {
    throw new MusterError(`"${item}" is not a tool. List exceptions under \`disallowed_tools\`.`);
  }
  const words = item.match(/(?:\s*\([^()]*\)|[^\s(])+/g) ?? [];
  const areTools = words.every(
    (word) => isKnownTool(word.replace(/\(.*/, '')) || /^(mcp_|[!-]\w)/.test(word),
  );
  return areTools ? words : [item];
}

function entryOf(written: string, resolve: (name: string) => string[]): ToolEntry {
  const item = NARROW_TOOLS.get(foldName(written)) ?? written;
  const [, name = item, inside] = /^([^(]*)\(([^]*)\)$/.exec(item) ?? [];
  if (inside?.trim() === '')
    throw new MusterError(`"${written}" has nothing between its brackets. Add a pattern.`);

  const tools = resolve(name.trim());
  // A command may hold a comma of its own, and so may a glob's braces.
  const separator = tools.includes('bash') ? /(?<=\*),/ : /,(?![^{]*\})/;
  const patterns = inside?.split(separator).map((pattern) => pattern.trim()) ?? [];
  if (patterns.includes('*')) return { written, tools, patterns: [] };

  const isPrefix = foldName(name) === 'runshellcommand';
  return { written, tools, patterns: isPrefix ? patterns.map((pattern) => `${pattern} *`) : patterns };
}
