import type { Micros, ThinkingOption } from '@muster/events';

export interface CommandOptions {
  budget?: Micros;
  timeMs?: number;
  model?: string;
  thinking?: ThinkingOption;
  fresh?: boolean;
}

export interface Invalid {
  kind: 'invalid';
  /** Markdown that names the cause and the next step. */
  message: string;
}

export interface Run {
  kind: 'run';
  /** The handle or alias as typed, in lower case. */
  agent: string;
  task: string;
  options: CommandOptions;
}

export function invalid(message: string): Invalid {
  return { kind: 'invalid', message };
}

/** A word that someone typed, as a code span that it cannot leave. */
export function quoted(word: string): string {
  return `\`${word.replace(/[`<>]/g, '').slice(0, 40) || ' '}\``;
}
