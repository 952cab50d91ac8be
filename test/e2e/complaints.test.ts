import type { ProbotOctokit } from 'probot';
import { expect, it, onTestFinished, vi } from 'vitest';
import { say } from '../support/scripts.ts';
import { heldTurn, openOperatedWorld, WRITE_NOTE } from './operator.ts';

type World = Awaited<ReturnType<typeof openOperatedWorld>>;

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

it('a receipt has its figures as JSON too, cached tokens included', async () => {
  const held = heldTurn(say('Done.'));
  const { repository, result, runs, store } = await openOperatedWorld([held.script]);
  const issue = repository.openIssue({ body: '/writer look' });
  await held.reached;
  // The scripted model has no cache.
  const usage = { fresh: 0, cacheRead: 4321, cacheWrite: 765, output: 0 };
  const charge = { model: 'anthropic/claude-sonnet-4-5', usage, reserved: 9, cost: 9, confirmed: true };
  await store().runs.append((await runs())[0]!.id, [{ type: 'model_charged', charge }]);
  held.release();
  await result(issue);

  const { summary, text } = repository.botChecks()[0]!.output;
  expect(`${summary}${text}`).toMatch(/\| 4,321 \|.*```json\n.*"cacheRead":4321,"cacheWrite":765/s);
});

/** For answers that the stand-in never gives. */
function alterReplies({ bot, repository }: World, path: RegExp, replacement: object) {
  const client = bot().app.client(repository.installationId) as ProbotOctokit;
  client.hook.after('request', ({ url, data }) => {
    if (path.test(url)) Object.assign(data, replacement);
  });
}

it('a pull request whose fork has been deleted gets its change as a patch', async () => {
  const world = await openOperatedWorld(WRITE_NOTE);
  const pull = world.repository.openPullRequest({ fork: true, files: { 'a.txt': 'a' } });
  alterReplies(world, /\/pulls\/\d+$/, { head: { sha: pull.headSha, ref: pull.branch, repo: null } });
  pull.comment('/writer add a note');
  expect((await world.result(pull)).body).toMatch(/```diff\n.*\+A note\./s);
  expect(world.runBranches()).toEqual([]);
});

it('nothing is applied when GitHub builds another tree than the one that was tested', async () => {
  const world = await openOperatedWorld(WRITE_NOTE);
  const pull = world.repository.openPullRequest({ files: { 'a.txt': 'a' } });
  const { headSha } = pull;
  alterReplies(world, /\/git\/trees$/, { sha: 'f'.repeat(40) });
  pull.comment('/writer add a note');
  await world.result(pull);
  pull.comment('/muster apply');
  await world.said(pull, 'GitHub built other files');
  expect([pull.headSha, world.runBranches()]).toEqual([headSha, []]);
});
