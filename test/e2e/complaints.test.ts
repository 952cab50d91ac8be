import { expect, it, onTestFinished, vi } from 'vitest';
import { say } from '../support/scripts.ts';
import { heldTurn, openOperatedWorld } from './operator.ts';

// What people report of other bots, where no other test shows that Muster is free of it.

it('a run that had to wait works on the text and the commit that it was asked about', async () => {
  const first = heldTurn(say('Done.'));
  const { repository, result, settled, model } = await openOperatedWorld([first.script], {
    operator: 'runs_at_once: 1',
  });
  repository.openIssue({ body: '/writer take the only place' });
  await first.reached;

  const pull = repository.openPullRequest({ body: 'The seen words.', files: { 'a.txt': 'the seen code' } });
  pull.comment('/writer look');
  await settled();
  pull.edit({ body: 'The swapped words.' });
  pull.push({ 'a.txt': 'the swapped code' });
  first.release();
  await result(pull);

  const briefing = model.requests.at(-1)!.messages[0]!.text;
  expect(briefing).toContain('The seen words.');
  expect(briefing).toContain('the seen code');
  expect(briefing).not.toContain('swapped');
});

it('a diff that is too long for GitHub’s API is still briefed, and the agent is told what was left out', async () => {
  const { repository, result, model } = await openOperatedWorld([say('Done.')]);
  const long = Array.from({ length: 25_000 }, (_, line) => `line ${line}`).join('\n');
  const pull = repository.openPullRequest({ files: { 'long.txt': long, 'short.txt': 'a short change' } });
  pull.comment('/writer review this');
  await result(pull);

  const briefing = model.requests[0]!.messages[0]!.text;
  expect(briefing).toContain('+a short change');
  expect(briefing).toContain('long.txt');
  expect(briefing).toMatch(/left out|not shown|omitted/);
});

it('a thread starts only so many runs an hour, and says so once', async () => {
  const { repository, result, said, settled, runs, store, bot } = await openOperatedWorld([say('Done.')]);
  const issue = repository.openIssue({ body: '/writer look' });
  await result(issue);
  const { spec } = (await bot().lifecycle.find((await runs())[0]!.id))!;
  for (let count = 2; count < 20; count += 1) await store().runs.create({ ...spec, id: `r${count}` }, []);

  for (const comment of ['/writer --fresh last', '/writer --fresh again', '/team again'])
    issue.comment(comment);
  await Promise.all([said(issue, '20 runs in an hour'), result(issue, 2), settled()]);
  expect(await runs()).toHaveLength(20);
  expect(await bot().books.replies.list('')).toHaveLength(1);
  await result(repository.openIssue({ body: '/writer look elsewhere' }));

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  issue.comment('/writer --fresh an hour later');
  await result(issue, 3);
});
