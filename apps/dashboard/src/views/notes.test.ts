import type { RunResult } from '@muster/events';
import { expect, it } from 'vitest';
import { runWith, STARTED } from '../../../../test/support/run-log.ts';
import { notesOn } from './notes.ts';

function notesAfter(found: Partial<RunResult>) {
  const failure = { command: 'npm ci', exitCode: 1, output: '' };
  const end = { status: 'completed', reason: 'done', report: '', costUsd: 0 } as const;
  return notesOn(
    runWith([
      STARTED,
      { type: 'setup_finished', setup: { status: 'failed', commands: [], durationMs: 0, failure } },
      { type: 'subagent_end', ...end, citations: [], held: [], ...found },
    ]),
  );
}

it('warns of a quote that its page does not hold', () => {
  const url = 'https://example.com';
  const quotes: RunResult['quotes'] = [
    { text: 'real', url, status: 'found' },
    { text: 'made up', url, status: 'not-in-page' },
  ];
  expect(notesAfter({ quotes })).toEqual([
    'Set-up failed: ` npm ci ` exited with 1.',
    'The quote ` made up ` is not in ` https://example.com `.',
  ]);
});

it('says nothing of a failed set-up that the change mends', () => {
  const after = { runs: 1, failures: 0, exitCode: 0, output: '' };
  expect(notesAfter({ proof: { status: 'proved', commit: '', notes: [], addedTests: [], after } })).toEqual(
    [],
  );
});
