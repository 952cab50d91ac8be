import type { Picture } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { runPython } from './python.ts';
import { count, joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const input = z.object({ code: z.string(), withdraw: z.array(z.string()).optional() });

export function dataAnalyseTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  return {
    name: 'data_analyse',
    description:
      'Run Python offline, with pd, np, plt and load(path, **options), which gives the DataFrame that data_ingest described. ' +
      'No variable outlives a call. You see what it prints and each figure left open. ' +
      'A figure with a title is shown with your report, replacing one with the same title. withdraw lists titles to take back.',
    input,
    effect: 'execute',
    target: ({ code }) => code,
    // The rules for commands see it as this one.
    subjects: async () => ['python3'],
    async execute({ code, withdraw }, { signal }) {
      const { ok, charts, printed } = await runPython(workbench, 'analyse', { code }, signal);
      if (!ok) return { status: 'failed', output: printed, outcome: 'raised an error' };

      const drawn = charts.map(({ title, base64 }): Picture => ({
        mediaType: 'image/png',
        base64,
        subject: title,
        role: 'outcome',
      }));
      const pictures = drawn.filter(({ subject }) => subject);
      const output = joinLines(
        printed,
        ...pictures.map(({ subject }) => `[Chart for the report: ${subject}]`),
      );
      return {
        status: 'done',
        output: output || '[It printed nothing.]',
        outcome: charts.length > 0 ? count(charts.length, 'chart') : 'ran',
        images: drawn
          .filter(({ subject }) => !subject)
          .map(({ mediaType, base64 }) => ({ mediaType, base64 })),
        pictures,
        withdrawn: withdraw,
      };
    },
  };
}
