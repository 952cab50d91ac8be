import type { Tool, ToolContext } from '@muster/runner';
import { isWithin, type SearchMatch, type Workspace } from '@muster/workspace';
import { z } from 'zod';
import { firstPage } from '../shared/page.ts';
import { pathSubjects } from './path-subjects.ts';
import { wholeNumber } from '../shared/whole-number.ts';
import { withheldNote } from './withheld-note.ts';
import { count, joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const MAX_MATCHES = 100;
const MAX_CONTEXT = 50;
const MAX_LINE_LENGTH = 300;

const input = z.object({
  pattern: z.string(),
  path: z.string().optional(),
  glob: z.string().optional(),
  context: wholeNumber.optional(),
});

export function grepTool({ workspace }: Workbench): Tool<z.infer<typeof input>> {
  // Judged once, since a large repository has too many files to judge at every search.
  // Not by a search that names a path, which a person may have approved for that search alone.
  let guarded: Promise<string[]> | undefined;
  const guardedFiles = (path: string | undefined, context: ToolContext): Promise<string[]> =>
    path
      ? (guarded ?? workspace.files.committed())
      : (guarded ??= workspace.files.committed().then((all) => all.filter((file) => !context.mayRead(file))));

  return {
    name: 'grep',
    description: 'Search files with a ripgrep regex; (?i) ignores case. context is lines around a match.',
    input,
    effect: 'read',
    target: ({ pattern, path }) => (path ? `${pattern} in ${path}` : pattern),
    subjects: ({ path }) => pathSubjects(workspace, path || '.'),
    async execute({ pattern, path, glob, context: around = 0 }, context) {
      const { matches, more } = await workspace.files.search({
        pattern,
        path: path || undefined,
        glob: glob || undefined,
        context: Math.min(around, MAX_CONTEXT),
        include: (found) => context.mayRead(found),
        limit: MAX_MATCHES,
        signal: context.signal,
      });
      const rows = firstPage(matches.map((match, index) => rowOf(match, matches[index - 1], pattern)));
      const shown = matches.slice(0, rows.length).filter(({ matched }) => matched).length;
      const cut = more || rows.length < matches.length;
      const output = joinLines(
        rows.join('\n') || 'No matches. Ignored files are searched only when path names them.',
        cut && '[More matches exist. Narrow the pattern, path or glob.]',
        !cut &&
          withheldNote(
            await countWithheld(workspace, await guardedFiles(path, context), { path, glob }, context),
          ),
      );
      return {
        status: 'done',
        output,
        outcome: cut ? `${shown}+ matches` : count(shown, 'match', 'matches'),
      };
    },
  };
}

/** Counts the files in reach, matching or not: a count of matches would give a secret away a guess at a time. */
async function countWithheld(
  { files }: Workspace,
  guarded: string[],
  { path, glob }: { path?: string; glob?: string },
  context: ToolContext,
): Promise<number> {
  const start = await files.resolve(path || '.');
  const extension = /^[^!].*(\.\w+)$/.exec(glob ?? '')?.[1] ?? '';
  const reached = guarded.filter((file) => file.endsWith(extension) && isWithin(file, start));
  return reached.filter((file) => !context.mayRead(file)).length;
}

/** A path is given once, above its lines. */
function rowOf(match: SearchMatch, previous: SearchMatch | undefined, pattern: string): string {
  const row = `${match.line}${match.matched ? ':' : '-'}${shorten(match.text, pattern)}`;
  return match.path === previous?.path ? row : `${match.path}\n${row}`;
}

/** Finds the match by the pattern's longest plain word: running a model's regex here could hang the process. */
function shorten(text: string, pattern: string): string {
  if (text.length <= MAX_LINE_LENGTH) return text;
  const words = pattern.toLowerCase().replace(/\\./g, ' ').match(/\w+/g) ?? [];
  const lowered = text.toLowerCase();
  const positions = words.sort((a, b) => b.length - a.length).map((word) => lowered.indexOf(word));
  const start = Math.max(0, (positions.find((position) => position >= 0) ?? 0) - MAX_LINE_LENGTH / 3);
  const end = start + MAX_LINE_LENGTH;
  return `${start > 0 ? '[…]' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '[…]' : ''}`;
}
