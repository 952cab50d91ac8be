import { z } from 'zod';
import { formatUtc } from './time.ts';

/** Whole millionths of a US dollar, so sums are exact. */
export const microsSchema = z.int().nonnegative();
export type Micros = z.infer<typeof microsSchema>;

export const DOLLAR: Micros = 1_000_000;

export function toMicros(dollars: number): Micros {
  return Math.round(dollars * DOLLAR);
}

/** Token counts that do not overlap. Thinking is part of `output`. */
export const usageSchema = z.object({
  fresh: z.int(),
  cacheRead: z.int(),
  cacheWrite: z.int(),
  output: z.int(),
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { fresh: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

export function inputTokensOf({ fresh, cacheRead, cacheWrite }: Usage): number {
  return fresh + cacheRead + cacheWrite;
}

/** What one attempt at a model call cost. */
export const chargeSchema = z.object({
  model: z.string(),
  usage: usageSchema,
  reserved: microsSchema,
  cost: microsSchema,
  /** False when the provider reported no usage, so the whole reservation stays charged. */
  confirmed: z.boolean(),
});
export type Charge = z.infer<typeof chargeSchema>;

/** A ceiling that spending counts against: a run, a repository's day, an installation's month. */
export const accountSchema = z.object({
  id: z.string(),
  /** Names the ceiling in a sentence, such as "this repository's daily ceiling". */
  label: z.string(),
  ceiling: microsSchema,
  resetsAt: z.iso.datetime().optional(),
  /** Set when the amounts are tokens of this kind, not money. */
  counts: z.enum(['input', 'output', 'total']).optional(),
});
export type Account = z.infer<typeof accountSchema>;

/** A sentence to follow one that names the ceiling, or nothing for a ceiling that never resets. */
export function describeReset({ resetsAt }: Account): string {
  return resetsAt ? ` It resets at ${formatUtc(resetsAt)}.` : '';
}
