import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEmptySession } from '@muster/sandbox';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../../../test/support/git.ts';
import { chooseSandbox } from './choose-sandbox.ts';

it('a remembered pass lets a run begin, but no command runs in a sandbox that has broken since', async () => {
  const [home, programs] = [temporaryFolder(), temporaryFolder()];
  const setBwrap = (script: string) =>
    writeFileSync(join(programs, 'bwrap'), `#!/bin/sh\n${script}`, { mode: 0o755 });
  const env = { PATH: `${programs}:${process.env.PATH}` };
  const start = () => chooseSandbox({ home, env, settings: {} }, undefined);

  setBwrap(`PATH='${process.env.PATH}' exec bwrap "$@"`);
  expect(await start().likelyShellProblem()).toBeUndefined();

  setBwrap('exit 1');
  const { sandbox, likelyShellProblem } = start();
  expect(await likelyShellProblem()).toBeUndefined();
  await expect(openEmptySession(sandbox)).rejects.toThrow('failed its self-test');
  expect(await start().likelyShellProblem()).toContain('failed its self-test');
});
