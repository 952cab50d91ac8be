import { expect, test } from 'vitest';
import { useProject } from '../test/project.ts';
import { heldReason, holdBack } from './index.ts';

const project = useProject();
const options = { agentDirs: ['./bots/'], secrets: ['open-sesame'] };

test.each([
  ['.github/workflows/ci.yml', 'workflow'],
  ['.GitHub/actions/setup/action.yml', 'workflow'],
  ['.github', 'workflow'],
  ['.github/muster.yml', 'muster-file'],
  ['bots/team/a.md', 'muster-file'],
  ['bots-old/a.md', undefined],
  ['.github/dependabot.yml', undefined],
  ['docs/.github/workflows/ci.yml', undefined],
])('%s is held as %s', (path, reason) => expect(heldReason(path, options.agentDirs)).toBe(reason));

test('splits a change, and holds a secret only where it is added', async () => {
  const whole = await project.change(
    { 'had.txt': 'open-sesame\n', 'mended.txt': 'open-sesame\n' },
    {
      'had.txt': 'open-sesame\nmore\n',
      'mended.txt': '\n',
      'a "é".env': '++ open-sesame\n',
      'blob.bin': '\0open-sesame',
      'bots/a.md': 'a',
    },
  );
  const { change, held, heldChange } = await holdBack(project.bench().repository, whole, options);
  expect(held).toEqual([
    { path: 'a "é".env', reason: 'secret' },
    { path: 'blob.bin', reason: 'secret' },
    { path: 'bots/a.md', reason: 'muster-file' },
  ]);
  expect(change.files.map(({ path }) => path)).toEqual(['had.txt', 'mended.txt']);
  expect(heldChange?.files.map(({ path }) => path)).toEqual(held.map(({ path }) => path));
});

test('leaves an empty change when all is held', async () => {
  const whole = await project.change({ a: '' }, { 'bots/a.md': 'a' });
  expect(await holdBack(project.bench().repository, whole, options)).toMatchObject({
    change: { patch: '', files: [] },
    heldChange: whole,
  });
});
