import { clip, MusterError } from '@muster/events';
import { z } from 'zod';
import { answerOf, feeding, sandboxedProgram } from '../sandboxed.ts';
import type { Workbench } from '../workbench.ts';

const LOADER = ['cells', 'grids', 'tables'];
const LONGEST_OUTPUT = 16_000;
const NOT_FOUND = 127;

/** The project's own Python if it has the libraries, or else the system's. `-I` keeps the project's files from posing as them. */
export const FIND_PYTHON = `for python in $(type -ap python3) ''; do
  [[ $python ]] || exit ${NOT_FOUND}
  "$python" -I -c 'import importlib.util as u; exit(not all(map(u.find_spec, ["pandas", "matplotlib", "openpyxl"])))' 2>/dev/null && break
done`;
export const NO_PANDAS =
  'pandas, matplotlib or openpyxl is not installed. On the machine that runs Muster, run `apt-get install python3-pandas python3-matplotlib python3-openpyxl`.';

const answerSchema = z.object({
  ok: z.boolean(),
  rows: z.number().default(0),
  charts: z.array(z.object({ title: z.string(), base64: z.base64().startsWith('iVBORw0KGg') })).default([]),
});

/** Runs one of our Python programs, with the table loader beside it, in the workspace's sandbox. */
export async function runPython(
  { workspace, commandTimeMs }: Workbench,
  program: 'ingest' | 'analyse',
  request: object,
  signal: AbortSignal,
): Promise<z.infer<typeof answerSchema> & { printed: string }> {
  const sources = await Promise.all(
    [...LOADER, program].map(async (name) => [name, await sandboxedProgram(`${name}.py`)]),
  );
  // JSON's lists and strings are Python's too.
  const text = `SOURCES = ${JSON.stringify(sources)}\nREQUEST = ${JSON.stringify(JSON.stringify(request))}\n${await sandboxedProgram('start.py')}`;
  const script = `${FIND_PYTHON}\n${feeding('"$python" -I -u -', text)}`;
  const result = await workspace.run({ script, timeoutMs: commandTimeMs, signal });
  const { answer, printed: whole } = await answerOf(result, answerSchema);
  const printed = clip(whole.trim(), LONGEST_OUTPUT);
  if (answer) return { ...answer, printed };

  if (result.exitCode === NOT_FOUND) throw new MusterError(NO_PANDAS);
  const ending = result.timedOut
    ? `timed out after ${commandTimeMs / 1000} s`
    : `exited with ${result.exitCode}`;
  throw new MusterError(`Python ${ending}.\n${printed}`);
}
