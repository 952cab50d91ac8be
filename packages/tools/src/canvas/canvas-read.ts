import { MusterError, type ToolResult } from '@muster/events';
import type { Tool, ToolContext } from '@muster/runner';
import { z } from 'zod';
import { CANVAS_GLOB, openCanvas } from './canvas-file.ts';
import { previewCanvas } from './preview-canvas.ts';
import type { Workbench } from '../workbench.ts';
import { firstPage } from '../shared/page.ts';
import { pathSubjects } from '../files/path-subjects.ts';
import { count, joinLines } from '../shared/wording.ts';

const input = z.object({ path: z.string().optional(), selector: z.string().optional() });

export function canvasReadTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  const { workspace } = workbench;

  async function list(context: ToolContext): Promise<ToolResult> {
    const paths = (await workspace.files.glob(CANVAS_GLOB, context.signal)).filter((path) =>
      context.mayRead(path),
    );
    const output = paged(paths) || 'The project has no SVG or HTML file.';
    return { status: 'done', output, outcome: count(paths.length, 'canvas', 'canvases') };
  }

  return {
    name: 'canvas_read',
    description:
      'Outline and render an SVG or HTML file. With a CSS selector, gives the source of its matches instead. With no path, lists such files.',
    input,
    effect: 'read',
    target: ({ path }) => path ?? '',
    subjects: async ({ path }) => (path ? pathSubjects(workspace, path) : []),
    async execute({ path: given, selector }, context) {
      if (!given) return list(context);
      const { path, source } = await openCanvas(workspace, given);
      if (source === undefined)
        throw new MusterError(`${path} does not exist. Leave out the path for a list.`);

      const { outline } = await import('./outline.ts');
      const rows = outline(source, selector);
      if (selector) return { status: 'done', output: paged(rows), outcome: count(rows.length, 'line') };

      const { pictures, notes } = await previewCanvas(workbench, { path, source, role: 'preview' }, context);
      // Looking at a file is no reason to show it with the report.
      const images = pictures.map(({ mediaType, base64 }) => ({ mediaType, base64 }));
      const output = joinLines(paged(rows), notes);
      return { status: 'done', output, outcome: count(rows.length, 'element'), images };
    },
  };
}

function paged(rows: string[]): string {
  const shown = firstPage(rows);
  return joinLines(
    shown.join('\n'),
    shown.length < rows.length && `[${rows.length - shown.length} more rows]`,
  );
}
