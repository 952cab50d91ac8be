import { MusterError, type Picture } from '@muster/events';
import type { ToolContext } from '@muster/runner';
import type { Workbench } from '../workbench.ts';
import { DESKTOP } from '../web/chromium.ts';
import { renderFile } from './render-file.ts';
import { shotOf } from './shot.ts';

/** An outline or an edit is still worth having without its picture, so a failure here is only a note. */
export async function previewCanvas(
  workbench: Workbench,
  { path, source, role }: { path: string; source: string; role: Picture['role'] },
  context: ToolContext,
): Promise<{ pictures: Picture[]; notes: string }> {
  try {
    const rendering = await renderFile(
      workbench,
      { path, content: Buffer.from(source), ...DESKTOP },
      context,
    );
    const { picture, notes } = shotOf(rendering, { subject: path, role });
    return { pictures: [picture], notes };
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    return { pictures: [], notes: `There is no picture. ${error.message}` };
  }
}
