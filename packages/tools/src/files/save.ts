import type { ToolResult } from '@muster/events';
import { diffRows } from './diff-rows.ts';
import { firstPage } from '../shared/page.ts';
import { joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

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
