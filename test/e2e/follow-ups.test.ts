import { expect, it } from 'vitest';
import { bash, edit, isReview, lastText, playing, say, write } from '../support/scripts.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

const files = {
  'state.txt': 'bad\n',
  'check.sh': 'grep -q good state.txt || { echo "FAIL: bad"; exit 1; }\n',
};
const FIX = edit('state.txt', 'bad', 'good');

it('a follow-up keeps its proof, leaves a kept branch alone, and hears of a discard', async () => {
  const project = await openProject(
    playing([
      bash('cat state.txt && sh check.sh'),
      FIX,
      say('Fixed.'),
      write('NOTES.md', 'It was bad.\n'),
      say('Noted.'),
    ]),
    { files },
  );
  const proved = { status: 'proved', check: { command: 'sh check.sh', source: 'failed-first' } };
  const first = await project.run();
  expect(first.result.proof).toMatchObject(proved);
  await project.cli(['keep', first.state.id]);

  const second = await project.run({ resume: first.state.id, review: true });
  expect(second.result.proof).toMatchObject(proved);
  const caseFile = lastText(project.model.requests.findLast(isReview)!);
  expect(caseFile).toContain(`Asked earlier: ${first.state.spec.task}`);
  expect(caseFile).toContain('exit 1: cat state.txt && sh check.sh');
  expect(await project.cli(['keep', second.state.id])).toMatchObject({ exitCode: 0 });
  expect([first, second].map(({ state }) => project.git('diff', '--name-only', state.spec.branch))).toEqual([
    'state.txt',
    'NOTES.md\nstate.txt',
  ]);

  const discarded = await project.cli(['discard', second.state.id]);
  expect(discarded.stdout).toContain(`git branch -D ${second.state.spec.branch}`);
  await project.run({ resume: first.state.id });
  expect(lastText(project.agentRequests().at(-1)!)).toContain('Your earlier change was discarded');
});

it('a follow-up in place proves and discards the whole change', async () => {
  const turns = [bash('sh check.sh'), FIX, say('Fixed.'), write('NOTES.md', 'It was bad.\n'), say('Noted.')];
  const project = await openProject(playing(turns), { files });
  const first = await project.run({ inPlace: true });
  const { state, result } = await project.run({ inPlace: true, resume: first.state.id });
  expect(result.proof?.status).toBe('proved');
  await project.cli(['discard', state.id]);
  expect(project.git('status', '--porcelain')).toBe('');
});

it('a typed decision reaches the change that is still waiting, and says when none is', async () => {
  const world = await openWorld(playing([FIX, say('Fixed.')]), { files, settings: 'review: false\n' });
  const issue = world.repository.openIssue({ body: '@debugger fix it' });
  const older = await world.result(issue);
  issue.comment('@test-runner fix it');
  const newer = await world.result(issue, 2);

  issue.comment('/muster discard test-runner');
  await world.github.until(() => newer.body.includes('**Discarded**'));
  issue.comment('/muster discard');
  await world.github.until(() => older.body.includes('**Discarded**'));
  issue.comment('/muster discard');
  expect((await world.said(issue, '@maintainer That change')).body).toContain('already been decided');
});
