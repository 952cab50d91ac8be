import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { holdsForkCode, parentsOf, type RunState } from '@muster/events';
import { z } from 'zod';
import type { Thread } from './origin.ts';

/** A check's text holds 64 KB, and the report needs some of that. */
const LONGEST_PARCEL = 48_000;
const LARGEST_CONTENTS = 4 * 1024 * 1024;
/** Only at the very start, where nothing but Muster's own template can put it. */
const WRAPPED = /^<!-- muster:parcel:([\w+/=]+) -->/;

const commitSchema = z.string().regex(/^[\da-f]{40}$/);

/** A fork's fix, as it travels in the receipt: writers can edit the App's comments, but not its check runs. */
const parcelSchema = z.object({
  pull: z.int(),
  /** The one comment that shows this fix. */
  comment: z.object({ id: z.int(), isInline: z.boolean() }),
  /** What the patch was made on: a commit, or the merge of two. */
  parents: z.tuple([commitSchema], commitSchema),
  /** Each character is a byte of `git diff --binary`. */
  patch: z.string(),
});
export type Parcel = z.infer<typeof parcelSchema>;

export function needsParcel(state: RunState): boolean {
  const { result, supersededBy, decision } = state;
  return Boolean(holdsForkCode(state) && result?.change && !supersededBy && decision?.kind !== 'discard');
}

/** Undefined when it is too large for a receipt. */
export function wrapParcel(state: RunState, thread: Thread, commentId: number): string | undefined {
  const change = state.result?.change;
  if (!change) return undefined;
  const parcel: Parcel = {
    pull: thread.number,
    comment: { id: commentId, isInline: thread.inlineRoot !== undefined },
    parents: parentsOf(state, change),
    patch: Buffer.from(change.patch, 'base64').toString('latin1'),
  };
  const contents = Buffer.from(JSON.stringify(parcel));
  if (contents.length > LARGEST_CONTENTS) return undefined;
  const packed = brotliCompressSync(contents, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } });
  const wrapped = `<!-- muster:parcel:${packed.toString('base64')} -->`;
  return wrapped.length <= LONGEST_PARCEL ? wrapped : undefined;
}

export function unwrapParcel(text: string): Parcel | undefined {
  const [, packed = ''] = WRAPPED.exec(text) ?? [];
  try {
    const contents = brotliDecompressSync(Buffer.from(packed, 'base64'), {
      maxOutputLength: LARGEST_CONTENTS,
    });
    return parcelSchema.parse(JSON.parse(contents.toString()));
  } catch {
    return undefined;
  }
}
