import { expect, it } from 'vitest';
import { runWith, type Step, stepsOf } from '../../../test/support/run-log.ts';
import { stepAllowance } from './step-allowance.ts';

const reads = (count: number, different: number): Step[] =>
  Array.from({ length: count }, (_, index) => ({ tool: 'read', target: `${index % different}.js` }));
const EDIT: Step = { tool: 'edit', target: 'a.js', diff: '+a' };

it.each<[string, Step[], number]>([
  ['at the start', [], 15],
  ['when only its first calls were new', reads(14, 7), 15],
  ['when a late call was new', reads(14, 8), 30],
  ['when it edited late, with a call that it had made before', [EDIT, ...reads(12, 2), EDIT], 30],
  ['when it got nowhere in its second block', reads(29, 20), 30],
  ['at most', reads(99, 99), 100],
])('gives the right number of steps %s', (_, steps, allowance) => {
  const state = runWith(stepsOf(steps));
  state.spec.policy.maxSteps = 100;
  expect(stepAllowance(state)).toBe(allowance);
});

it('does not let an agent’s file pass the operator’s maximum', () => {
  const state = runWith([]);
  state.spec.agent.maxSteps = state.spec.policy.maxSteps + 1;
  expect(stepAllowance(state)).toBe(state.spec.policy.maxSteps);
});
