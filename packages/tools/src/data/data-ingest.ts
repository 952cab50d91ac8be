import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { runPython } from './python.ts';
import { pathSubjects } from '../files/path-subjects.ts';
import { wholeNumber } from '../shared/whole-number.ts';
import { count } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const input = z.object({
  path: z.string(),
  sheet: z.string().optional(),
  header_row: wholeNumber.optional(),
  decimal: z.enum(['.', ',']).optional(),
  day_first: z.boolean().optional(),
  encoding: z.string().optional(),
  raw: z.boolean().optional(),
});

export function dataIngestTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  const { workspace } = workbench;
  return {
    name: 'data_ingest',
    description:
      'Load a CSV, TSV, JSON or xlsx file and describe its columns and what was cleaned. Give options only when it asks for one.',
    input,
    effect: 'read',
    target: ({ path }) => path,
    subjects: ({ path }) => pathSubjects(workspace, path),
    async execute(request, { signal }) {
      const path = await workspace.files.resolve(request.path);
      const { ok, rows, printed } = await runPython(workbench, 'ingest', { ...request, path }, signal);
      return {
        status: ok ? 'done' : 'failed',
        output: printed,
        outcome: ok ? count(rows, 'row') : 'not loaded',
      };
    },
  };
}
