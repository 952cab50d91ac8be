import type { StructuredPatchHunk } from 'diff';
import { linesOf } from './text-file.ts';

const CONTEXT = 3;
/** Diffing takes time by the square of this, on the thread that every run shares. */
const MAX_EDIT_LENGTH = 1_000;

/** The hunks of a unified diff, a row for each line. */
export async function diffRows(before: Buffer, after: Buffer): Promise<string[]> {
  const { structuredPatch } = await import('diff');
  const { head, tail } = sharedEnds(before, after);
  const old = before.subarray(head, before.length - tail);
  const current = after.subarray(head, after.length - tail);
  const skipped = before.toString('latin1', 0, head).split('\n').length - 1;

  const options = { context: CONTEXT, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch('', '', old.toString(), current.toString(), '', '', options);
  return (patch?.hunks ?? [rewrite(old, current)]).flatMap((hunk) => [
    `@@ -${range(skipped + hunk.oldStart, hunk.oldLines)} +${range(skipped + hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
}

/** How many bytes at each end are whole lines too far from any change to be shown, and so need no diffing. */
function sharedEnds(before: Buffer, after: Buffer): { head: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head += 1;
  let tail = 0;
  while (head + tail < shortest && before[before.length - tail - 1] === after[after.length - tail - 1])
    tail += 1;

  let end = before.length - tail;
  for (let line = 0; line <= CONTEXT; line += 1) {
    head = before.subarray(0, Math.max(0, head - 1)).lastIndexOf('\n') + 1;
    end = before.indexOf('\n', end) + 1 || before.length;
  }
  return { head, tail: before.length - end };
}

function rewrite(before: Buffer, after: Buffer): StructuredPatchHunk {
  const removed = linesOf(before).map((line) => `-${line}`);
  const added = linesOf(after).map((line) => `+${line}`);
  return {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}

/** A unified diff names an empty range by the line before it. */
function range(start: number, length: number): string {
  return `${length === 0 ? start - 1 : start},${length}`;
}
