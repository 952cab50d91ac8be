import type { CiStep, Project } from '@muster/events';
import { expect, test } from 'vitest';
import { runAsCi } from '../../../../test/support/shop.ts';
import { scriptOf } from './script.ts';

function run(command: string, step: Partial<CiStep>, project: Partial<Project> = {}) {
  const check = { command, source: 'ci' as const, step: { env: {}, builds: [], projects: [], ...step } };
  const script = scriptOf(check, { build: [], verify: [], env: {}, services: [], ...project });
  return runAsCi({ 'my app/file': '' }, `TMPDIR=$PWD\n${script}`);
}

test('a variable stays text, but for the workspace, and the settings’ own wins', () => {
  const env = { ODD: `it's $(echo run)`, DATA: '${GITHUB_WORKSPACE}/data', MINE: 'theirs' };
  const { output } = run(
    'echo "$ODD $DATA ${MINE:-kept}" | tee $GITHUB_OUTPUT',
    { env, folder: 'my app' },
    { env: { MINE: '' } },
  );
  expect(output).toBe(`it's $(echo run) /home/runner/work/shop/shop/data kept\n`);
});

test('a step runs in its own shell', () => {
  expect(run(`console.log('it ran')`, { shell: '/opt/tools/bin/node {0}' }).output).toBe('it ran\n');
  expect(run('false | cat', { shell: '/usr/bin/bash -e {0}' }).exitCode).toBe(0);
  expect(run('false\ntrue', { shell: '/usr/bin/bash {0}' }).exitCode).toBe(0);
});

test('earlier builds run quietly, unless the settings have their own', () => {
  const builds = [{ command: 'absent' }, { command: 'echo made >made', folder: 'my app' }];
  expect(run('cat my*/made', { builds }).output).toBe('made\n');
  expect(run('cat my*/made', { builds }, { build: ['true'] }).exitCode).toBe(1);
});
