import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { EXAMPLES } from '../support/examples.ts';
import { openProject } from './local.ts';

it.each(Object.entries(EXAMPLES))('the example %s runs', async (name, { script, prints }) => {
  const { directory, env } = await openProject(script, { provider: 'openai' });
  const example = join(import.meta.dirname, `../../examples/${name}.ts`);
  const { stdout } = await promisify(execFile)(process.execPath, ['--conditions=muster-source', example], {
    cwd: directory,
    env,
  });
  expect(stdout.trim()).toMatch(prints);
});
