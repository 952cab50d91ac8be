import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { save } from './save.ts';
import { pathSubjects } from './path-subjects.ts';
import { MAX_FILE_BYTES } from './text-file.ts';
import type { Workbench } from '../workbench.ts';

const input = z.object({ path: z.string(), content: z.string() });

export function writeTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  const { workspace } = workbench;
  return {
    name: 'write',
    description: 'Create or replace a whole file.',
    input,
    effect: 'write',
    target: ({ path }) => path,
    subjects: ({ path }) => pathSubjects(workspace, path),
    async execute({ path, content }) {
      const existed = await workspace.files.exists(path);
      const before = existed ? await workspace.files.read(path, MAX_FILE_BYTES) : Buffer.alloc(0);
      const after = Buffer.from(inStyleOf(before.toString(), content));
      return save(workbench, { path, before, after, summary: `${existed ? 'Replaced' : 'Created'} ${path}` });
    },
  };
}

/** `read` hides CRLF and the byte-order mark, so a model cannot know to repeat them. */
function inStyleOf(existing: string, content: string): string {
  const mark = existing.startsWith('\uFEFF') && !content.startsWith('\uFEFF') ? '\uFEFF' : '';
  const usesCrlf = existing.includes('\r\n') && !/(?<!\r)\n/.test(existing);
  return mark + (usesCrlf ? content.replace(/\r?\n/g, '\r\n') : content);
}
