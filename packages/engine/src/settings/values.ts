import { thinkingLevelSchema } from '@muster/events';
import { parseDollars, parseDuration } from '@muster/registry';
import { z } from 'zod';

function parsed(parse: (text: string) => number, expected: string): z.ZodType<number, string | number> {
  return z.union([z.string(), z.number()], `expected ${expected}`).transform((value, context) => {
    try {
      return parse(String(value));
    } catch {
      context.addIssue({ code: 'custom', message: `expected ${expected}, not ${JSON.stringify(value)}` });
      return z.NEVER;
    }
  });
}

const AN_AMOUNT = 'an amount in US dollars, such as 0.50';
const A_TIME = 'a time with its unit, such as 90s or 10m';

export const dollars = parsed(parseDollars, AN_AMOUNT);

export const duration = parsed(parseDuration, A_TIME);

/** For a repository, whose choice the operator's maximum always bounds. */
export const dollarsOrUnlimited = parsed(orUnlimited(parseDollars), AN_AMOUNT);
export const durationOrUnlimited = parsed(orUnlimited(parseDuration), A_TIME);

export const size = parsed(parseSize, 'a size with its unit, such as 512MB or 4GB');

export const flag = z.union([z.boolean(), z.stringbool()], 'expected true or false');

export const count = z.union(
  [z.int(), z.string().regex(/^\d+$/).transform(Number)],
  'expected a whole number',
);

export const thinkingLevel = z.union(
  [thinkingLevelSchema, z.literal(false).transform(() => 'off' as const)],
  `expected one of ${thinkingLevelSchema.options.join(', ')}`,
);

/** One item needs no list around it. */
export const strings = z.union(
  [z.array(z.string()), z.string().transform((item) => [item])],
  'expected text, or a list of texts',
);

export const plainValue = z
  .union([z.string(), z.number(), z.boolean()], 'expected a plain value')
  .transform(String);

function orUnlimited(parse: (text: string) => number): (text: string) => number {
  return (text) => (text.toLowerCase() === 'unlimited' ? Infinity : parse(text));
}

function parseSize(text: string): number {
  const [, amount, prefix = ''] = /^(\d+(?:\.\d+)?)\s*([kmgt])i?b?$/.exec(text.trim().toLowerCase()) ?? [];
  return z
    .int()
    .positive()
    .parse(Math.round(Number(amount) * 1024 ** ('kmgt'.indexOf(prefix) + 1)));
}
