import { type Command, invalid, quoted, RUN_CONTROLS } from './command.ts';
import { nearMiss } from './near-miss.ts';
import { readDollars, readOptions } from './options.ts';

const WORDS = [
  ...RUN_CONTROLS,
  'help',
  'agents',
  'remember',
  'forget',
  'revise',
  'remove',
  'retry',
  'edit',
  'limit',
];
const COURTESY = /^(?:please|pls|now|it|this|that|all|everything|thanks)$/i;
/** No role is called this, so `edit the README` is a task. */
const DETERMINER = /^(?:the|an?|this|that|these|those|all|any|each|every|my|our|your|its?|some)$/;

/** The control that the text after `/muster` spells. Prose that only starts with a control's word is none. */
export function readControl(text: string): Command | undefined {
  const [line = ''] = text.split(/[\r\n]/, 1);
  const [first = '', ...others] = line.trim().split(/\s+/);
  const word = bare(first);
  const operands = others.filter((other) => !COURTESY.test(bare(other)) && /[\p{L}\p{N}]/u.test(other));
  const role = /^[\w-]+$/.exec(bare(operands[0] ?? ''))?.[0];

  const kind = RUN_CONTROLS.find((control) => control === word);
  if (kind) return runControl(kind, operands);
  switch (word) {
    case '':
      return text.trim() === '' ? { kind: 'help' } : undefined;
    case 'help':
    case 'agents':
    case 'notes':
      return operands.length === 0 ? { kind: word } : undefined;
    case 'remember':
    case 'forget':
    case 'revise':
      return afterWords(text, 1) === '' ? usage(`${word} <text>`) : { kind: word, text: afterWords(text, 1) };
    case 'remove':
    case 'retry':
      if (operands.length === 0) return usage(`${word} <role>`);
      return role && operands.length === 1 ? { kind: word, role } : undefined;
    case 'edit':
      return editControl(role, others, afterWords(text, 2));
    case 'limit':
      return limitControl(role, operands);
    default:
      return others.length === 0 ? misspelt(word) : undefined;
  }
}

function runControl(kind: (typeof RUN_CONTROLS)[number], operands: string[]): Command | undefined {
  const [first = ''] = operands;
  const target = /^\w[\w.-]*$/.exec(bare(first))?.[0];
  const read = readOptions(operands.slice(target ? 1 : 0).join(' '));
  if ('kind' in read) return read;
  if (read.rest.trim() !== '') return undefined;
  return { kind, ...(target && { target }), options: read.options };
}

function editControl(role: string | undefined, [first = '']: string[], text: string): Command | undefined {
  if (first !== '' && (role !== bare(first) || DETERMINER.test(role))) return undefined;
  return role && text !== '' ? { kind: 'edit', role, text } : usage('edit <role> <text>');
}

function limitControl(role: string | undefined, operands: string[]): Command | undefined {
  if (operands.length > 2 || DETERMINER.test(role ?? '')) return undefined;
  const amount = readDollars(bare(operands[1] ?? ''));
  return role && amount ? { kind: 'limit', role, amount } : usage('limit <role> <dollars>');
}

function misspelt(word: string): Command | undefined {
  const meant = nearMiss(word, WORDS);
  return meant
    ? invalid(`${quoted(`/muster ${word}`)} is not a command. Did you mean \`/muster ${meant}\`?`)
    : undefined;
}

function usage(form: string): Command {
  return invalid(`That command is incomplete. Write it as \`/muster ${form}\`.`);
}

function afterWords(text: string, count: number): string {
  return text.replace(new RegExp(String.raw`^(?:\s*\S*){${count}}`), '').trim();
}

/** A word without the marks that people put around it. */
function bare(word: string): string {
  return word.replace(/^[`*@]{1,3}|[`*.,:;!?]{1,6}$/g, '').toLowerCase();
}
