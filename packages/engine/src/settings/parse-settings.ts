import { messageOf, MusterError } from '@muster/events';
import type { Problem } from '@muster/registry';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';

const MAX_SETTINGS_BYTES = 256 * 1024;

export class BrokenSettings extends MusterError {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.map(({ path, line = 1, message }) => `${path}:${line}: ${message}`).join('\n'));
    this.problems = problems;
  }
}

/** Throws `BrokenSettings`, with the line of each fault. `content` is absent for a file that is too large. */
export function parseSettings<Schema extends z.ZodObject>(
  schema: Schema,
  { path, content }: { path: string; content?: Buffer },
): z.output<Schema> {
  const lines = new LineCounter();
  const problemAt = (offset: number, message: string): Problem => {
    return { path, line: Math.max(1, lines.linePos(offset).line), message, severity: 'error' };
  };
  if (!content || content.length > MAX_SETTINGS_BYTES) {
    throw new BrokenSettings([problemAt(0, 'The file is over 256 KB.')]);
  }
  if (content.includes(0))
    throw new BrokenSettings([problemAt(0, 'The file is not UTF-8 text. Save it as UTF-8.')]);

  // Text that is copied from a web page or a chat brings no-break spaces with it.
  const text = new TextDecoder().decode(content).replaceAll(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false });
  const [fault] = document.errors;
  if (fault) {
    const message = text.startsWith('```') ? 'Remove the code fence around the settings.' : fault.message;
    throw new BrokenSettings([problemAt(fault.pos[0], message)]);
  }
  // A key whose value was left blank, or commented out, is not set.
  visit(document, {
    Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined),
  });

  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    throw new BrokenSettings([problemAt(0, messageOf(error))]);
  }

  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new BrokenSettings(
    parsed.error.issues
      .flatMap((issue) => explain(issue, Object.keys(schema.shape)))
      .map(({ keys, message }) => problemAt(offsetOf(document, keys), message)),
  );
}

function explain(issue: z.core.$ZodIssue, known: string[]): { keys: PropertyKey[]; message: string }[] {
  if (issue.code !== 'unrecognized_keys') {
    const subject =
      issue.path.length > 0 ? `\`${issue.path.join('.')}\`` : 'The file should be a map of settings';
    return [{ keys: issue.path, message: `${subject}: ${issue.message}.` }];
  }
  const choices = issue.path.length === 0 ? ` The settings here are ${known.join(', ')}.` : '';
  return issue.keys.map((key) => {
    const keys = [...issue.path, key];
    return { keys, message: `\`${keys.join('.')}\` is not a setting.${choices}` };
  });
}

function offsetOf(document: Document, keys: PropertyKey[]): number {
  if (keys.length === 0) return 0;
  const parent = document.getIn(keys.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys.at(-1))?.key
    : document.getIn(keys, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, keys.slice(0, -1));
}
