import { z } from 'zod';

/** Checked but not advertised: `z.int()` would put two 16-digit bounds in every request. */
export const wholeNumber = z
  .number()
  .refine((value) => Number.isSafeInteger(value) && value >= 0, 'Expected a whole number, 0 or more');
