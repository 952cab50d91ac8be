import type { ToolResult } from '@muster/events';
import type { StructuredPatchHunk } from 'diff';
import { firstPage } from './page.ts';
import { linesOf } from './text-file.ts';
import { joinLines } from './wording.ts';
import type { Workbench } from './workbench.ts';

/** Diffing takes time by the square of this, on the thread that every run shares. */
const MAX_EDIT_LENGTH = 1_000;

interface Revision {
  path: string;
  before: Buffer;
  after: Buffer;
  /** What the model is told was done. */
  summary: string;
}

export async function save(
  workbench: Workbench,
  { path, before, after, summary }: Revision,
): Promise<ToolResult> {
  const { files } = workbench.workspace;
  const resolved = await files.resolve(path);
  const rows = await diffRows(before, after);
  await files.write(path, after);

  const marked = (sign: string): number => rows.filter((row) => row.startsWith(sign)).length;
  const outcome = `+${marked('+')} −${marked('-')}`;
  const shown = firstPage(rows);
  const diff = joinLines(
    `--- a/${resolved}`,
    `+++ b/${resolved}`,
    shown.join('\n'),
    shown.length < rows.length && '\\ Cut short',
  );
  return {
    status: 'done',
    output: joinLines(`${summary} (${outcome}).`, workbench.heldBack(resolved)),
    outcome,
    diff,
  };
}

async function diffRows(before: Buffer, after: Buffer): Promise<string[]> {
  const { structuredPatch } = await import('diff');
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch('', '', before.toString(), after.toString(), '', '', options);
  return (patch?.hunks ?? [rewrite(before, after)]).flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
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
