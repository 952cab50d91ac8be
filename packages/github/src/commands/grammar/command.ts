import type { Micros, ThinkingOption } from '@muster/events';

export interface CommandOptions {
  budget?: Micros;
  timeMs?: number;
  model?: string;
  thinking?: ThinkingOption;
  fresh?: boolean;
}

export const RUN_CONTROLS = [
  'status',
  'stop',
  'continue',
  'apply',
  'keep',
  'discard',
  'approve',
  'deny',
  'accept',
  'cancel',
  'rerun',
] as const;

export interface Invalid {
  kind: 'invalid';
  /** Markdown that names the cause and the next step. */
  message: string;
}

export type Command =
  /** `agent` is the handle or alias as typed, in lower case. */
  | { kind: 'run'; agent: string; task: string; options: CommandOptions }
  | { kind: 'team'; objective: string; options: CommandOptions }
  | { kind: 'twin'; name: string; message: string }
  | { kind: 'agents' }
  | { kind: 'notes' }
  | { kind: 'help' }
  /** `target` is a run id or an agent's name. */
  | { kind: (typeof RUN_CONTROLS)[number]; target?: string; options: CommandOptions }
  | { kind: 'remember' | 'forget' | 'revise'; text: string }
  | { kind: 'remove' | 'retry'; role: string }
  | { kind: 'edit'; role: string; text: string }
  | { kind: 'limit'; role: string; amount: Micros }
  | Invalid;

export function invalid(message: string): Invalid {
  return { kind: 'invalid', message };
}

/** A word that someone typed, as a code span that it cannot leave. */
export function quoted(word: string): string {
  return `\`${word.replace(/[`<>]/g, '').slice(0, 40) || ' '}\``;
}
