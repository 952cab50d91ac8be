import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { withheldNote } from './withheld-note.ts';
import { count, joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const MAX_PATHS = 200;
const MAX_FOLDERS = 30;

const input = z.object({ pattern: z.string() });

export function globTool({ workspace }: Workbench): Tool<z.infer<typeof input>> {
  return {
    name: 'glob',
    description: 'List files matching a pattern such as src/**/*.ts.',
    input,
    effect: 'read',
    target: ({ pattern }) => pattern,
    async execute({ pattern }, context) {
      const found = await workspace.files.glob(pattern, context.signal);
      const paths = found.filter((path) => context.mayRead(path));
      const rest = paths.slice(MAX_PATHS);
      const output = joinLines(
        paths.slice(0, MAX_PATHS).join('\n') ||
          'No files match. Use **/ for any depth. Ignored files show only when the pattern starts in their folder.',
        rest.length > 0 && `[${rest.length} more, in ${foldersOf(rest)}. Narrow the pattern to see them.]`,
        withheldNote(found.length - paths.length),
      );
      return { status: 'done', output, outcome: count(paths.length, 'file') };
    },
  };
}

/** Sorted paths that are cut short would hide whole folders late in the alphabet. */
function foldersOf(paths: string[]): string {
  const folders = Map.groupBy(paths, (path) => path.split('/').slice(0, -1).slice(0, 2).join('/') || '.');
  return [...folders]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_FOLDERS)
    .map(([folder, files]) => `${folder}/ (${files.length})`)
    .join(', ');
}
