import { MusterError } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { nearestStart } from './nearest-text.ts';
import { findOccurrences, type Occurrence, replaceOccurrence } from './replacement.ts';
import { save } from './save.ts';
import { pathSubjects } from './path-subjects.ts';
import { linesOf, numbered, readTextFile } from './text-file.ts';
import { joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const MAX_LISTED = 10;
const MAX_CANDIDATE_LINES = 40;
const MAX_CANDIDATE_LINE_LENGTH = 300;

const input = z.object({ path: z.string(), old: z.string(), new: z.string() });

export function editTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  const { workspace } = workbench;
  return {
    name: 'edit',
    description: 'Replace old, which must match exactly once, with new.',
    input,
    effect: 'write',
    target: ({ path }) => path,
    subjects: ({ path }) => pathSubjects(workspace, path),
    async execute({ path, old, new: replacement }) {
      if (old === '')
        throw new MusterError('old is empty. Quote the text to replace, or use write for a new file.');
      if (old === replacement)
        throw new MusterError('old and new are the same. Put the changed text in new.');

      const before = await readTextFile(workspace, path);
      const occurrences = findOccurrences(before, old, MAX_LISTED + 1);
      const [occurrence] = occurrences;
      if (!occurrence) throw new MusterError(describeMiss(path, before, old));
      if (occurrences.length > 1) throw new MusterError(describeAmbiguity(path, occurrences));

      const after = replaceOccurrence(before, occurrence, old, replacement);
      return save(workbench, { path, before, after, summary: `Edited ${path} at line ${occurrence.line}` });
    },
  };
}

function describeMiss(path: string, content: Buffer, old: string): string {
  const lines = linesOf(content);
  const wanted = linesOf(Buffer.from(old));
  const start = nearestStart(lines, wanted);
  if (start === undefined) return `old is not in ${path}, nor is anything like it. Read the file again.`;

  const candidate = lines.slice(start, start + Math.min(wanted.length, MAX_CANDIDATE_LINES));
  return joinLines(
    `old is not in ${path}. Copy it exactly, with its whitespace and without line numbers. The nearest text is:`,
    ...candidate.map((line, index) => numbered(start + index + 1, line, MAX_CANDIDATE_LINE_LENGTH)),
    old.includes('\uFFFD') &&
      '\uFFFD stands for bytes that are not UTF-8. Quote only the text on one side of it.',
  );
}

function describeAmbiguity(path: string, occurrences: Occurrence[]): string {
  const lines = occurrences.slice(0, MAX_LISTED).map(({ line }) => line);
  const more = occurrences.length > MAX_LISTED ? ' and more' : '';
  return `old matches more than once in ${path}, at lines ${lines.join(', ')}${more}. Add nearby text to make it unique.`;
}
