import { MusterError } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { openCanvas } from './canvas-file.ts';
import { patchSchema } from './patch.ts';
import { previewCanvas } from './preview-canvas.ts';
import type { Workbench } from '../workbench.ts';
import { save } from '../files/save.ts';
import { pathSubjects } from '../files/path-subjects.ts';
import { joinLines } from '../shared/wording.ts';

const input = z.object({
  path: z.string(),
  patches: z.array(patchSchema).optional(),
  content: z.string().optional(),
});
type Input = z.infer<typeof input>;

export function canvasEditTool(workbench: Workbench): Tool<Input> {
  const edited = new Set<string>();
  return {
    name: 'canvas_edit',
    description:
      'Patch an SVG or HTML file by CSS selector and see the result, or create one from content. A selector must match once, unless all. ' +
      'attributes sets them (null removes one); text sets plain text; inner, append, before, after and replace take markup as value. ' +
      'With old, inner replaces only that text, as in a <style>.',
    input,
    effect: 'write',
    target: ({ path }) => path,
    subjects: ({ path }) => pathSubjects(workbench.workspace, path),
    async execute(request, context) {
      const { path, source: before } = await openCanvas(workbench.workspace, request.path);
      const after = await revised(path, before, request);
      if (after === before) throw new MusterError(`The patches change nothing in ${path}.`);

      const isFirstEdit = before !== undefined && !edited.has(path);
      const [earlier, later] = await Promise.all([
        isFirstEdit ? previewCanvas(workbench, { path, source: before, role: 'before' }, context) : undefined,
        previewCanvas(workbench, { path, source: after, role: 'outcome' }, context),
      ]);
      const saved = await save(workbench, {
        path,
        before: Buffer.from(before ?? ''),
        after: Buffer.from(after),
        summary: `${before === undefined ? 'Created' : 'Patched'} ${path}`,
      });
      edited.add(path);
      const pictures = later.pictures.length > 0 ? [...(earlier?.pictures ?? []), ...later.pictures] : [];
      return { ...saved, output: joinLines(saved.output, later.notes), pictures };
    },
  };
}

async function revised(
  path: string,
  source: string | undefined,
  { content, patches = [] }: Input,
): Promise<string> {
  if (source !== undefined && content) throw new MusterError(`${path} exists. Change it with patches.`);
  const start = source ?? content;
  if (start === undefined) throw new MusterError(`${path} does not exist. Give content to create it.`);
  const { applyPatches } = await import('./apply-patches.ts');
  return applyPatches(start, patches);
}
