import type { Micros } from '@muster/events';
import type { Operands } from '../definition.ts';
import type { CommandOptions } from './command.ts';
import { readDollars, readOptions } from './options.ts';

const COURTESY = /^(?:please|pls|now|it|this|that|all|everything|thanks)$/i;
/** No role is called this, so `edit the README` is a task. */
const DETERMINER = /^(?:the|an?|this|that|these|those|all|any|each|every|my|our|your|its?|some)$/;

export interface Targeted {
  /** A run's id or an agent's name. */
  target?: string;
  options: CommandOptions;
}

export const nothing: Operands<object> = {
  read: (text) => (operandsIn(text).length === 0 ? {} : undefined),
};

export const optionalTarget: Operands<Targeted> = {
  read(text) {
    const operands = operandsIn(text);
    const target = /^\w[\w.-]*$/.exec(bare(operands[0] ?? ''))?.[0];
    const read = readOptions(operands.slice(target ? 1 : 0).join(' '));
    if ('kind' in read) return read;
    return read.rest.trim() === '' ? { ...(target && { target }), options: read.options } : undefined;
  },
};

export function prose(form: string): Operands<{ text: string }> {
  return { form, isProse: true, read: (text) => (text.trim() === '' ? 'incomplete' : { text: text.trim() }) };
}

export const oneRole: Operands<{ role: string }> = {
  form: '<role>',
  read(text) {
    const operands = operandsIn(text);
    const role = roleAmong(operands);
    if (operands.length === 0) return 'incomplete';
    return role && operands.length === 1 ? { role } : undefined;
  },
};

export const roleAndProse: Operands<{ role: string; text: string }> = {
  form: '<role> <text>',
  isProse: true,
  read(text) {
    const [first] = wordsOnLine(text);
    const role = roleAmong(operandsIn(text));
    if (first && (role !== bare(first) || DETERMINER.test(role))) return undefined;
    const rest = afterFirstWord(text).trim();
    return role && rest ? { role, text: rest } : 'incomplete';
  },
};

export const roleAndDollars: Operands<{ role: string; amount: Micros }> = {
  form: '<role> <dollars>',
  read(text) {
    const operands = operandsIn(text);
    const role = roleAmong(operands);
    if (operands.length > 2 || DETERMINER.test(role ?? '')) return undefined;
    const amount = readDollars(bare(operands[1] ?? ''));
    return role && amount ? { role, amount } : 'incomplete';
  },
};

/** Those of the first line. */
export function wordsOnLine(text: string): string[] {
  return text.split(/[\r\n]/, 1)[0]?.match(/\S+/g) ?? [];
}

export function afterFirstWord(text: string): string {
  return text.replace(/^\s*\S*/, '');
}

/** A word without the marks that people put around it. */
export function bare(word: string): string {
  return word.replace(/^[`*@]{1,3}|[`*.,:;!?]{1,6}$/g, '').toLowerCase();
}

function operandsIn(text: string): string[] {
  return wordsOnLine(text).filter((word) => !COURTESY.test(bare(word)) && /[\p{L}\p{N}]/u.test(word));
}

function roleAmong([first = '']: string[]): string | undefined {
  return /^[\w-]+$/.exec(bare(first))?.[0];
}
