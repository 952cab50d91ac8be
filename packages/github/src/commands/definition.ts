import type { Invalid } from './grammar/command.ts';
import type { Request } from './request.ts';

/** All that there is to one command. The grammar, `/muster help` and the type `Command` follow from these. */
export interface Definition<Word extends string = string, Values extends object = object> {
  word: Word;
  /** It is typed as `/word`, not as `/muster word`. */
  standsAlone?: boolean;
  operands: Operands<Values>;
  /** Completes "Type this to …". */
  help: string;
  /** Throws a `MusterError` to tell the person why it did nothing. */
  handle(request: Request, command: Values & { kind: Word }): Promise<void>;
}

/** How the text after a command's word is read. */
export interface Operands<Values> {
  /** As help shows them, such as `<role> <text>`. */
  form?: string;
  /** They may go on for many lines, and an agent that is named in them is talked about, not started. */
  isProse?: boolean;
  /** Undefined for a sentence that only starts with the word, such as "stop the test from failing". */
  read(text: string): Values | Invalid | 'incomplete' | undefined;
}

export function usageOf({ word, standsAlone, operands }: Definition): string {
  return `/${standsAlone ? '' : 'muster '}${word} ${operands.form ?? ''}`.trim();
}
