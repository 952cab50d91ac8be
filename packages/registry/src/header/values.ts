import { MusterError } from '@muster/events';
import { z } from 'zod';

/** Makes a zod transform of a reader that throws `MusterError`. */
export function reading<Input, Output>(
  read: (input: Input) => Output,
): (input: Input, context: z.RefinementCtx) => Output {
  return (input, context) => {
    try {
      return read(input);
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
      context.addIssue({ code: 'custom', message: error.message });
      return z.NEVER;
    }
  };
}

export const textSchema = z
  .union([z.string(), z.number()], 'Write it as text.')
  .transform((value) => String(value).trim());

const FLAG_ADVICE = 'Write true or false.';

export const flagSchema = z.union(
  [z.boolean(), z.stringbool(FLAG_ADVICE), z.literal([0, 1]).transform((value) => value === 1)],
  FLAG_ADVICE,
);

const COUNT_ADVICE = 'Write a whole number above zero.';

export const countSchema = z
  .union([z.number(), z.string().regex(/^\d+$/, COUNT_ADVICE).transform(Number)], COUNT_ADVICE)
  .pipe(z.int(COUNT_ADVICE).positive(COUNT_ADVICE));

export const namesSchema = z
  .union([z.string(), z.array(z.string())], 'Write a list of names, or names with commas between them.')
  .transform((value) => (Array.isArray(value) ? value : value.split(',')))
  .transform((names) => names.map((name) => name.trim()).filter((name) => name !== ''));
