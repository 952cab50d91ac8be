import { z } from 'zod';

export const patchSchema = z.object({
  selector: z.string(),
  action: z.enum(['attributes', 'text', 'inner', 'append', 'before', 'after', 'replace', 'remove']),
  /** By name. Null removes one. */
  attributes: z.record(z.string(), z.union([z.string(), z.number(), z.null()])).optional(),
  value: z.string().optional(),
  old: z.string().optional(),
  all: z.boolean().optional(),
});
export type Patch = z.infer<typeof patchSchema>;
