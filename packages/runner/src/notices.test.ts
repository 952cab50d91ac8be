import { expect, test } from 'vitest';
import { runWith, STARTED, stepsOf } from '../../../test/support/run-log.ts';
import { messagesDue } from './notices.ts';

test('the model hears once of new files that its command did not name', () => {
  const paths = ['coverage/index.html', 'copy.js'];
  const leaves = {
    base: 'a1b2c3d',
    patch: btoa(paths.map((path) => `diff --git a/${path} b/${path}\n`).join('')),
    files: paths.map((path) => ({ path, status: 'added' as const, added: 1, removed: 0, binary: false })),
  };
  const tests = { tool: 'bash', target: 'cp a.js copy.js && npm test', exitCode: 0, leaves };
  const told = (...steps: Parameters<typeof stepsOf>[0]) =>
    messagesDue(runWith([STARTED, ...stepsOf(steps)])).map(({ text }) => text);

  expect(told(tests)).toEqual([expect.stringContaining('gained 1 file, such as "coverage/index.html".')]);
  expect(told(tests, { tool: 'bash', target: 'ls', exitCode: 0 })).toEqual([]);
});
