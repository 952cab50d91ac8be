import { execFileSync } from 'node:child_process';
import { DAY_MS } from '@muster/events';
import { describe, expect, it, vi } from 'vitest';
import { call, say, write } from '../support/scripts.ts';
import { eventually, heldTurn, openOperatedWorld, READ_CART, WRITE_NOTE } from './operator.ts';

const REPO = '/repos/{owner}/{repo}';
const COMMENTING = `POST ${REPO}/issues/{issue_number}/comments`;
const always = (match: string | RegExp) => ({ match, times: Infinity });

/** A run on a pull request, paused after it has written its file. */
async function midRun() {
  const report = heldTurn(WRITE_NOTE[1]!);
  const world = await openOperatedWorld([WRITE_NOTE[0]!, report.script]);
  const pull = world.repository.openPullRequest({ files: { 'new.txt': 'new' } });
  pull.comment('/writer write a note');
  await report.reached;
  return { ...world, pull, finish: report.release };
}

describe('deliveries', () => {
  it('that are repeated and reversed start one run', async () => {
    const { github, repository, result, settled, runs } = await openOperatedWorld(READ_CART);
    const issue = repository.openIssue();
    github.faults.repeatDelivery(always(/issue_comment/));
    const held = github.faults.holdDeliveries(/issue_comment/);
    issue.comment('/writer read the cart').edit('/writer read the cart, please');
    held.release('reversed');
    await result(issue);
    await settled();
    expect(await runs()).toHaveLength(1);
    expect(issue.botComments()).toHaveLength(1);
  });

  it('that come late cannot apply a change that their sender never saw', async () => {
    const { github, repository, result, said } = await openOperatedWorld(WRITE_NOTE);
    const issue = repository.openIssue();
    await github.delivered();
    const held = github.faults.holdDeliveries('issue_comment.created');
    issue.comment('/muster apply');
    held.stop();
    github.clock.advance(60_000);
    issue.comment('/writer write a note');
    await result(issue);
    held.release();
    await said(issue, 'no change here to apply');
    expect(repository.pullRequests()).toEqual([]);
  });

  it('that come late cannot answer a question that their sender never saw', async () => {
    const { github, repository, said, settled, result, model } = await openOperatedWorld([
      call('read', { path: '.env' }),
      say('Done.'),
    ]);
    github.clock.advance(-5000);
    const held = github.faults.holdDeliveries('issues.opened');
    const issue = repository.openIssue({ body: 'Yes' });
    issue.comment('/writer look');
    const alsoHeld = github.faults.holdDeliveries('issue_comment.created');
    for (const early of ['ok', '/writer yes', '/muster approve']) issue.comment(early);
    alsoHeld.stop();
    github.clock.advance(5000);
    await said(issue, 'needs approval');
    held.release();
    alsoHeld.release();
    await Promise.all([said(issue, 'No run here is waiting'), settled()]);
    expect(model.requests).toHaveLength(1);

    issue.comment('/muster deny');
    await Promise.all([said(issue, '**Denied**'), result(issue)]);
  });

  it('that come late cannot give a repository its old name back', async () => {
    const { github, repository, bot, pull, finish, result } = await midRun();
    const name = async () => (await bot().books.repositories.get(String(repository.id)))?.name;
    const held = github.faults.holdDeliveries('issue_comment.created');
    pull.comment('Looks promising.');
    held.stop();
    repository.rename('store');
    await eventually(async () => (await name()) === 'store');
    held.release();
    await github.delivered();
    expect(await name()).toBe('store');

    finish();
    await result(pull);
    expect(github.requests.findLast(({ route }) => route.endsWith('/git/refs'))?.path).toContain(
      'acme/store',
    );
  });
});

describe('tokens', () => {
  it('expire mid-run without effect, and git’s can only read the one repository', async () => {
    const { github, repository, pull, finish, result, runBranches } = await midRun();
    github.expireTokens();
    finish();
    expect((await result(pull)).body).toContain('Wrote the note.');
    expect(runBranches()).toHaveLength(1);

    const asked = github.requests
      .filter(({ path }) => path.endsWith('/access_tokens'))
      .map(({ body }) => body);
    expect(asked).toContainEqual({ repository_ids: [repository.id], permissions: { contents: 'read' } });
  });

  it('are not needed for an owner’s public .github repository that the App is not on', async () => {
    const { github, repository, said } = await openOperatedWorld(READ_CART);
    const files = { 'agents/shared.md': '---\ntools: read\n---\nBe shared.' };
    github.createRepository({ name: '.github', files, installation: false });
    expect((await said(repository.openIssue({ body: '/agents' }), 'What it does')).body).toContain('/shared');
  });
});

describe('outages and limits', () => {
  it('double nothing when the reply to each kind of write is lost', async () => {
    const { github, repository, result, said, runBranches } = await openOperatedWorld(WRITE_NOTE);
    const routes = ['issues/{issue_number}/comments', 'check-runs', 'git/commits', 'git/refs', 'pulls'];
    const losses = routes.map((route) => github.faults.loseReply(`POST ${REPO}/${route}`));
    const issue = repository.openIssue({ body: '/writer write a note' });
    (await result(issue)).tick('Apply');
    await said(issue, '**Applied**');

    expect(losses.map(({ hits }) => hits)).toEqual([1, 1, 1, 1, 1]);
    for (const made of [
      issue.botComments(),
      repository.botChecks(),
      runBranches(),
      repository.pullRequests(),
    ])
      expect(made).toHaveLength(1);
  });

  it.each([
    ['a rate limit', 429, `GET ${REPO}/issues/{issue_number}/comments`, 1],
    ['an outage of git', 502, 'git fetch', 2],
  ])('make a run wait for %s, not fail', async (_, status, match, times) => {
    const { github, repository, result, said, runs, store } = await openOperatedWorld(READ_CART);
    await said(repository.openIssue({ body: '/agents' }), '/writer');
    // Its own webhook would have the new commit fetched before the run needs it.
    github.faults.dropDelivery('pull_request.opened');
    const pull = repository.openPullRequest({ files: { 'new.txt': 'new' } });

    github.faults.fail(status, { match, times });
    pull.comment('/writer read the cart');
    expect((await result(pull)).body).toContain('Read the cart.');
    const [run] = await runs();
    expect(await store().runs.events(run!.id)).toContainEqual(
      expect.objectContaining({ type: 'run_waiting', delayMs: expect.any(Number) }),
    );
  });

  it('stop all calls while a limit on reads lasts', async () => {
    const { github, repository, bot, settled } = await openOperatedWorld(READ_CART);
    await settled();
    const limit = github.faults.fail(403, always(`GET ${REPO}`), 3600);
    const ask = () =>
      bot().app.client(repository.installationId).rest.repos.get({ owner: 'acme', repo: 'shop' });
    await expect(ask()).rejects.toMatchObject({ status: 403 });
    await expect(ask()).rejects.toMatchObject({ status: 429 });
    expect(limit.hits).toBe(1);
  });

  it('drop progress before results, and keep to retry-after', async () => {
    const { github, repository, bot, result } = await openOperatedWorld(READ_CART);
    const writes = Array.from({ length: 40 }, () => Date.now());
    await bot().books.allowances.set(String(repository.installationId), { writes, pausedUntil: 0 });
    github.faults.fail(403, COMMENTING, 1);
    const issue = repository.openIssue({ body: '/writer read the cart' });

    expect((await result(issue)).history()).toHaveLength(1);
    expect(issue.reactions()).toEqual([]);
    const attempts = () => github.requests.filter(({ route }) => route === COMMENTING);
    await github.until(() => attempts().length === 2);
    const [refused, accepted] = attempts();
    expect(accepted!.at - refused!.at).toBeGreaterThanOrEqual(1000);
  });

  it('do not make a commit begin again, so one that needs many writes is finished', async () => {
    const binaries = ['a', 'b', 'c'].map((name) => write(`${name}.bin`, `\0${name}`).calls![0]!);
    const { github, repository, result, runBranches } = await openOperatedWorld([
      { calls: binaries },
      say('Done.'),
    ]);
    github.faults.fail(429, `POST ${REPO}/git/commits`, 0);
    await result(repository.openIssue({ body: '/writer write' }));
    expect(runBranches()).toHaveLength(1);
    expect(github.requests.filter(({ route }) => /POST .*git\/(blobs|trees)/.test(route))).toHaveLength(4);
  });
});

describe('a result', () => {
  it('for a locked thread is in its receipt at once, and is posted when the thread is unlocked', async () => {
    const { github, repository, url, result, troubles } = await openOperatedWorld(READ_CART);
    const issue = repository.openIssue();
    issue.lock();
    issue.comment('/writer read the cart');
    await eventually(async () => (await troubles()).length > 0);
    expect(repository.botChecks()[0]!.output.text).toContain('Read the cart.');
    expect(await (await fetch(`${url()}/metrics`)).text()).toContain(
      'muster_jobs_set_aside{kind="publish"} 1',
    );

    issue.unlock();
    await result(issue);
    await github.delivered();
    await eventually(async () => (await troubles()).length === 0);
    expect([issue.botComments().length, repository.botChecks().length]).toEqual([1, 1]);
  });

  it('survives its comment being deleted and its pull request closed, and Apply says why not', async () => {
    const { github, pull, finish, result, said } = await midRun();
    (await github.until(() => pull.botComment())).delete();
    pull.close();
    finish();
    (await result(pull)).tick('Apply');
    await said(pull, 'This pull request is closed');
    expect(pull.botComments()).toHaveLength(1);
  });

  it('whose branch was deleted gets it back from Keep', async () => {
    const { repository, pull, finish, result, said, runBranches } = await midRun();
    finish();
    const comment = await result(pull);
    const [branch] = runBranches();
    repository.deleteBranch(branch!);
    comment.tick('Keep');
    await said(pull, '**Kept**');
    expect(repository.file('note.txt', branch)).toBe('A note.\n');
  });

  it('keeps its patch and its receipt when a force-push takes its commit away', async () => {
    const { repository, pull, finish, result, said, bot } = await midRun();
    pull.push({ 'new.txt': 'rewritten' }, { force: true });
    execFileSync('git', ['-C', repository.gitDirectory, 'prune', '--expire=now']);
    finish();
    const { body } = await result(pull);
    expect(body).toContain('+A note.');
    expect(body).toContain('The branch could not be published');
    expect(repository.botChecks().map(({ sha }) => sha)).toEqual([repository.head()]);

    // As on a worker that never fetched it.
    await bot().engine.workspaces.forget(`github-${repository.id}`);
    pull.comment('/muster apply');
    await said(pull, 'as after a force-push');
  });
});

describe('a command', () => {
  it.each([
    [`GET ${REPO}/pulls/{pull_number}`, 410, 'Server Error'],
    [`GET ${REPO}/git/ref/{ref}`, 422, 'Once that is mended, ask again.'],
    [`GET ${REPO}/collaborators/{username}/permission`, 422, 'Once that is mended, ask again.'],
  ])('is answered when GitHub refuses %s', async (route, status, answer) => {
    const { github, repository, said, settled, model } = await openOperatedWorld([call('read', {})]);
    const pull = repository.openPullRequest({ files: { 'new.txt': 'new' } });
    await settled();
    github.faults.fail(status, always(route));
    pull.comment('/explorer look');
    await said(pull, answer);
    expect(model.requests).toEqual([]);
  });

  it('that keeps failing says so, and is done once the fault has passed', async () => {
    const { repository, said, result, bot } = await openOperatedWorld(READ_CART);
    const start = vi.spyOn(bot().lifecycle, 'start').mockRejectedValue(new Error('A passing fault'));
    const issue = repository.openIssue({ body: '/explorer look' });
    await said(issue, 'It will keep trying');
    start.mockRestore();
    await result(issue);
    expect(issue.botComments()).toHaveLength(2);
  });
});

it('a job that has failed for a week is given up aloud, and tried again at the next start', async () => {
  const { github, repository, bot, restart, said, troubles, hurry, store } =
    await openOperatedWorld(READ_CART);
  const logged = vi.spyOn(bot().app.log, 'error');
  const refusal = github.faults.fail(422, always(COMMENTING));
  const issue = repository.openIssue({ body: '/muster help' });
  const trouble = await eventually(async () => (await troubles())[0]);
  const { kind, key } = trouble;

  await bot().books.troubles.set(`${kind}/${key}`, { ...trouble, since: Date.now() - 8 * DAY_MS });
  await hurry(kind, key);
  await eventually(async () => (await store().census()).jobs.every((jobs) => jobs.kind !== kind));
  expect(logged).toHaveBeenLastCalledWith(
    expect.objectContaining({ job: kind, key }),
    expect.stringContaining('given up'),
  );

  refusal.stop();
  await restart();
  await said(issue, '/muster status');
});
