import type { RunState } from '@muster/events';
import { expect, it } from 'vitest';
import { changeOf, runWith, STARTED, type Step, stepsOf } from '../../../../test/support/run-log.ts';
import { checksFor } from './checks.ts';

const ran = (target: string, exitCode: number): Step => ({ tool: 'bash', target, exitCode });
const EDIT: Step = { tool: 'edit', target: 'a.js', diff: '+a', leaves: changeOf('+a') };
const run = (...steps: Step[]) => runWith([STARTED, ...stepsOf(steps)]);
const checks = (state: RunState, ...earlier: RunState[]) =>
  checksFor(state, earlier).map(({ source, command }) => `${source}: ${command}`);

it('puts the settings first, then what failed and was seen to pass, and leaves out mere looking', () => {
  const before = [ran('make test', 1), ran('make lint', 1), ran('grep -q fix a.js', 1)];
  const state = run(...before, EDIT, ran('make test', 0), ran('make docs', 0), ran('make broken', 1));
  state.spec.policy.project.verify = ['make all'];
  expect(checks(state)).toEqual([
    'settings: make all',
    'failed-first: make test',
    'failed-first: make lint',
    'agent: make docs',
  ]);
});

it('does not let one command that was run many times crowd out another', () => {
  const repeats = Array.from({ length: 3 }, () => ran('make lint', 0));
  expect(checks(run(EDIT, ran('make test', 0), ...repeats))).toEqual([
    'agent: make lint',
    'agent: make test',
  ]);
});

it('takes an earlier run’s failure for the reported one only on the same commit', () => {
  const earlier = run(ran('make test', 1), EDIT, ran('make test', 0));
  const followUp = run();
  expect(checks(followUp, earlier)).toEqual(['failed-first: make test']);
  followUp.start = { ...followUp.start!, commit: 'e4f5a6b' };
  expect(checks(followUp, earlier)).toEqual(['agent: make test']);
});

it('keeps two of CI’s jobs that give one command different variables', () => {
  const state = run(EDIT, ran('make test', 0));
  state.start!.checks = ['mysql', 'sqlite', 'sqlite'].map((DB) => ({
    command: 'make test',
    source: 'ci',
    step: { env: { DB }, builds: [], projects: [] },
  }));
  expect(checks(state)).toEqual(['ci: make test', 'ci: make test']);
});
