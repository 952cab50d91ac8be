import type { EventBody, RunTree } from '@muster/events';
import { expect, it } from 'vitest';
import { changeOf, runWith, STARTED, stepsOf } from '../../../../test/support/run-log.ts';
import { progressComment } from './progress.ts';
import { questionComment } from './question.ts';
import { receiptCheck } from './receipt.ts';
import { resultComment } from './result.ts';
import type { Scene } from './scene.ts';

const htmlUrl = 'https://github.com/acme/shop';
const repo = {
  installation: 1,
  id: 1,
  owner: 'acme',
  name: 'shop',
  defaultBranch: 'main',
  cloneUrl: '',
  htmlUrl,
};
const scene: Scene = {
  origin: {
    thread: { repo, number: 1 },
    topic: { title: '', body: '', author: 'maintainer', isPull: false },
    message: { place: 'body', id: 1, writtenAt: '' },
    configCommit: 'a1b2c3d',
  },
  publication: {},
};

/** A run with too much of everything, in a character that grows when it is escaped or encoded. */
function crowdedRun(character: string, hasEnded: boolean): RunTree {
  const [short, long] = [character.repeat(200), `${character.repeat(100)}\n`.repeat(700)];
  const names = Array.from({ length: 120 }, (_, index) => `${index}${short}`);
  const change = changeOf(long, names);
  const end: EventBody = {
    type: 'subagent_end',
    status: 'failed',
    reason: 'error',
    detail: long,
    report: long,
    costUsd: 0,
    citations: [],
    change,
    heldChange: change,
    held: names.map((path) => ({ path, reason: 'secret' })),
    proof: {
      status: 'qualified',
      notes: names,
      commit: 'a1b2c3d',
      check: { command: long, source: 'agent' },
      addedTests: names,
    },
    review: { verdict: 'rewritten', model: short, objections: names, report: long, original: long },
  };
  const steps = stepsOf(names.map((target) => ({ tool: 'bash', target, outcome: short, exitCode: 1 })));
  return { state: runWith([STARTED, ...steps, ...(hasEnded ? [end] : [])]), children: [] };
}

it.each(['&', '🙂'])('every view of a run that is full of %s fits GitHub’s limits', (character) => {
  const tree = crowdedRun(character, true);
  const { summary, text } = receiptCheck(tree, scene).output;
  const words = character.repeat(70_000);
  const question = {
    callId: '1.1',
    kind: 'question' as const,
    text: words,
    target: words,
    options: Array(20).fill(words),
  };
  const views = {
    progress: progressComment(crowdedRun(character, false)),
    result: resultComment(tree, scene),
    question: questionComment(runWith([]), { question, askedAt: 0 }, 'maintainer'),
    summary,
    text,
  };
  expect(
    Object.entries(views).flatMap(([name, view]) => (Buffer.byteLength(view) > 65_400 ? name : [])),
  ).toEqual([]);
  expect(views.result).toContain('- [ ] **Apply**');
  expect(JSON.parse(/```json\n(.*)\n```/.exec(summary)![1]!)).toMatchObject({ status: 'failed' });
});
