import { MusterError } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { firstPage, PAGE_LENGTH } from '../shared/page.ts';
import { pathSubjects } from './path-subjects.ts';
import { linesOf, numbered, readTextFile } from './text-file.ts';
import { wholeNumber } from '../shared/whole-number.ts';
import { count, joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const MAX_LINES = 2_000;
const MAX_LINE_LENGTH = 2_000;

const input = z.object({ path: z.string(), offset: wholeNumber.optional(), limit: wholeNumber.optional() });

export function readTool({ workspace }: Workbench): Tool<z.infer<typeof input>> {
  return {
    name: 'read',
    description: 'Read a file with line numbers. offset is the first line.',
    input,
    effect: 'read',
    target: ({ path }) => path,
    subjects: ({ path }) => pathSubjects(workspace, path),
    async execute({ path, offset, limit }) {
      const lines = linesOf(await readTextFile(workspace, path));
      if (lines.length === 0) return { status: 'done', output: `${path} is empty.`, outcome: '0 lines' };

      const first = offset || 1;
      if (first > lines.length) {
        throw new MusterError(`${path} has only ${count(lines.length, 'line')}. Use a smaller offset.`);
      }
      const wanted = lines.slice(first - 1, first - 1 + Math.min(limit || MAX_LINES, MAX_LINES));
      const maxLength = limit === 1 ? PAGE_LENGTH : MAX_LINE_LENGTH;
      const rows = firstPage(wanted.map((line, index) => numbered(first + index, line, maxLength)));
      const next = first + rows.length;
      const cutLines = wanted.slice(0, rows.length).some((line) => line.length > maxLength);
      const output = joinLines(
        rows.join('\n'),
        cutLines &&
          `[To see more of a cut line, ${limit === 1 ? 'grep for a word in it' : 'read it with limit 1'}.]`,
        next <= lines.length && `[${count(lines.length, 'line')} in all. Continue with offset ${next}.]`,
      );
      return { status: 'done', output, outcome: count(rows.length, 'line') };
    },
  };
}
