import { z } from 'zod';

const changedFileSchema = z.object({
  path: z.string(),
  /** A rename is a deletion and an addition. */
  status: z.enum(['added', 'modified', 'deleted']),
  added: z.int(),
  removed: z.int(),
  binary: z.boolean(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

/** Everything needed to rebuild a tree from its base commit, on any machine. */
export const changeSchema = z.object({
  base: z.string(),
  /** The bytes of `git diff --binary` in base64, because a source file need not be UTF-8. */
  patch: z.string(),
  files: z.array(changedFileSchema),
});
export type Change = z.infer<typeof changeSchema>;

export const heldFileSchema = z.object({
  path: z.string(),
  reason: z.enum(['workflow', 'muster-file', 'secret']),
});
export type HeldFile = z.infer<typeof heldFileSchema>;

export function unlessEmpty(change: Change | undefined): Change | undefined {
  return change?.files.length ? change : undefined;
}
