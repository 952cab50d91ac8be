import { expect, it } from 'vitest';
import { changeOf, runWith, stepsOf } from '../../../test/support/run-log.ts';
import type { EventBody } from './event.ts';
import { isUndecided } from './state.ts';

const CLAIMED: EventBody = { type: 'run_claimed' };
const WORKING: EventBody = { type: 'phase_started', phase: 'working' };
const READ = stepsOf([{ tool: 'read', target: 'a.js' }]);

it('counts no time while a run is queued, waits, or has lost its worker', () => {
  const waits: EventBody[] = [{ type: 'run_waiting', on: 'person' }, CLAIMED];
  expect(runWith([CLAIMED, WORKING, ...waits, WORKING, CLAIMED, WORKING])).toMatchObject({
    activeMs: 4000,
    crashes: 1,
  });
});

it('forgets crashes, the proof and the review at the next reply', () => {
  const judged: EventBody[] = [
    { type: 'proof_finished', proof: { status: 'proved', notes: [], commit: 'a1b2c3d', addedTests: [] } },
    { type: 'review_finished', review: { verdict: 'approved', model: 'openai/test', objections: [] } },
  ];
  expect(runWith([CLAIMED, CLAIMED, ...judged, ...READ])).toMatchObject({
    crashes: 0,
    proof: undefined,
    review: undefined,
  });
});

it('keeps calls apart when a provider repeats their ids', () => {
  const { calls } = runWith(
    stepsOf(['1 line', '2 lines'].map((outcome) => ({ tool: 'read', target: 'a.js', outcome }))),
  );
  expect(calls.map(({ result }) => result?.outcome)).toEqual(['1 line', '2 lines']);
});

const made = (decision: 'apply' | 'keep'): EventBody => ({
  type: 'decision_made',
  decision,
  by: 'maintainer',
});

it.each<[string, EventBody[], boolean]>([
  ['at first', [], true],
  ['while Keep is carried out', [made('keep')], false],
  ['after Keep', [made('keep'), { type: 'decision_carried_out' }], true],
  ['after Apply', [made('apply'), { type: 'decision_carried_out' }], false],
  ['after an Apply that failed', [made('apply'), { type: 'decision_failed', problem: 'A conflict.' }], true],
  ['after a follow-up', [{ type: 'run_superseded', by: 'r2' }], false],
])('knows whether a change is open to a decision %s', (_, events, isOpen) => {
  const result = { status: 'completed', reason: 'done', report: '', costUsd: 0 } as const;
  const end: EventBody = { type: 'subagent_end', ...result, citations: [], held: [], change: changeOf('+a') };
  expect(isUndecided(runWith([end, ...events]))).toBe(isOpen);
});
