import { MusterError, THINKING_OPTIONS } from '@muster/events';
import { nearMiss, parseDollars, parseDuration } from '@muster/registry';
import { type CommandOptions, type Invalid, invalid, quoted } from './command.ts';

interface Option {
  expects: string;
  read(value: string): CommandOptions[keyof CommandOptions];
  key: keyof CommandOptions;
}

const OPTIONS = new Map<string, Option>([
  ['budget', { key: 'budget', expects: 'an amount in dollars, as in `--budget 0.50`', read: readDollars }],
  [
    'time',
    {
      key: 'timeMs',
      expects: 'a length of time, as in `--time 5m`',
      read: (value) => unlessRefused(parseDuration, value),
    },
  ],
  [
    'model',
    {
      key: 'model',
      expects: 'a tier or a model id, as in `--model fast`',
      read: (value) => /^\w[\w.:/@-]*$/.exec(value)?.[0],
    },
  ],
  [
    'thinking',
    {
      key: 'thinking',
      expects: `one of ${THINKING_OPTIONS.join(', ')}`,
      read: (value) => THINKING_OPTIONS.find((level) => level === value.toLowerCase()),
    },
  ],
]);
const OPTION_NAMES = [...OPTIONS.keys(), 'fresh'];

/** A name that we know may also be on the next line, or follow the dash that phones make of `--`. */
const OPTION = new RegExp(
  String.raw`^(?:[^\S\r\n]*--|\s*(?:--|[—–])(?=(?:${OPTION_NAMES.join('|')})\b))([a-z][\w-]*)`,
  'i',
);
const VALUE = /^(?:=|[^\S\r\n]+)(?!--)(\S{1,200})/;

/** Reads the options at the start of the text, and gives the text after them. */
export function readOptions(text: string): { options: CommandOptions; rest: string } | Invalid {
  const options: CommandOptions = {};
  let rest = afterPunctuation(text);
  for (let match = OPTION.exec(rest); match; match = OPTION.exec(rest)) {
    const name = (match[1] ?? '').toLowerCase();
    rest = rest.slice(match[0].length);
    if (name === 'fresh') {
      if (rest.startsWith('='))
        return invalid('`--fresh` takes no value. Leave it out to carry on the conversation.');
      options.fresh = true;
      rest = afterPunctuation(rest);
      continue;
    }
    const option = OPTIONS.get(name);
    if (!option) return unknownOption(name);
    const [written = '', typed = ''] = VALUE.exec(rest) ?? [];
    const value = option.read(typed.replace(/^["'`“‘]|["'`”’]?[,.:;]?$/g, ''));
    if (value === undefined) {
      return invalid(`\`--${name}\` needs ${option.expects}${typed === '' ? '' : `, not ${quoted(typed)}`}.`);
    }
    Object.assign(options, { [option.key]: value });
    rest = rest.slice(written.length);
  }
  return { options, rest };
}

export function readDollars(value: string): number | undefined {
  return unlessRefused(parseDollars, value);
}

/** The registry's own messages repeat the value as typed, which is not safe to post. */
function unlessRefused(parse: (value: string) => number, value: string): number | undefined {
  try {
    return parse(value);
  } catch (error) {
    if (error instanceof MusterError) return undefined;
    throw error;
  }
}

function afterPunctuation(text: string): string {
  return text.replace(/^(?:[:,;](?=\s|$)|[：，])/, '');
}

function unknownOption(name: string): Invalid {
  const meant = nearMiss(name, OPTION_NAMES);
  const advice = meant
    ? `Did you mean \`--${meant}\`?`
    : `The options are ${OPTION_NAMES.map((known) => `\`--${known}\``).join(', ')}. If it is part of the task, put it in backticks.`;
  return invalid(`There is no option ${quoted(`--${name}`)}. ${advice}`);
}
