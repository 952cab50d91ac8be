import { MusterError } from '@muster/events';
import { execute } from '../execute.ts';
import { type RawPath, splitRecords } from '../raw-path.ts';

/** The paths under a folder that pass `find`'s tests. It opens no file, and is several times quicker than Node. */
export async function find(directory: string, tests: string[]): Promise<RawPath[]> {
  const args = ['.', '-mindepth', '1', ...tests, '-print0'];
  const { exitCode, output, errors } = await execute('find', args, {
    cwd: directory,
    env: { PATH: process.env.PATH },
  });
  if (exitCode !== 0) throw new MusterError(`Could not list the workspace: ${errors}`);
  return splitRecords(output).map((path) => path.slice('./'.length));
}
