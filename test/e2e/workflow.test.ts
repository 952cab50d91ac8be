import { describe, expect, it } from 'vitest';
import { flakyScript } from '../support/luck.ts';
import { CART_REPORT, FIX_CART, playing, say } from '../support/scripts.ts';
import { BROKEN_CART, BROKEN_SHOP, runAsCi } from '../support/shop.ts';
import { openWorld, type WorldOptions } from './world.ts';

const CHECK = { 'check.sh': "grep -q '/ 100' src/cart.js || { echo 'not ok 1 - takes 10% off'; exit 1; }\n" };
const RED = runAsCi({ ...BROKEN_SHOP, ...CHECK }, 'sh check.sh');
const GREEN = { command: 'sh check.sh', conclusion: 'success' } as const;
const BREAKING = { files: { 'src/cart.js': BROKEN_CART } };

function shop(settings = '', report = CART_REPORT, options: WorldOptions = {}) {
  return openWorld(playing([FIX_CART, say(report)]), {
    files: CHECK,
    settings: `review: false\n${settings}`,
    ...options,
  });
}

describe('Apply', () => {
  it('says what it mends in signed commits, warns of another bot, and follows the real CI', async () => {
    const { repository, result, said } = await shop(
      '',
      'The divisor was 10 (src/cart.js:6). Fixes #7, thanks @admin [skip ci]\nskip-checks: true\n\nMore.',
    );
    const pull = repository.openPullRequest({ ...BREAKING, as: 'dependabot[bot]' });
    repository.protect(pull.branch, { signedCommits: true });
    pull.addJob(RED);
    pull.comment('@debugger');
    const comment = await result(pull);
    const [receipt] = repository.botChecks();
    expect(comment.body).toMatch(/This branch belongs to <code>dependabot.*\n\n- \[ \] \*\*Apply/);
    expect(receipt!.actions[0]!.description).toContain('Another bot');
    const [proposed] = repository.commits(repository.branches().find((name) => name.startsWith('muster/')));
    expect(proposed).toMatchObject({
      signed: true,
      message: expect.stringMatching(/\[skip ci\]\n\nMuster-Run: \w+$/),
    });

    const head = pull.headSha.slice(0, 7);
    comment.tick('Apply');
    await said(pull, 'Waiting for CI');
    const [applied] = repository.commits(pull.branch);
    expect(applied!.signed).toBe(true);
    expect(applied!.message.split('\n\n').map((paragraph) => paragraph.replaceAll('\n', ' '))).toEqual([
      'Fix the test "takes 10% off"',
      'The divisor was 10 (src/cart.js:6). Fixes no. 7, thanks admin (skip ci) skip-checks true',
      expect.stringContaining(`sh check.sh fails on ${head} and passes with this change`),
      `Made by Muster’s debugger agent for maintainer on #${pull.number}.`,
      `Muster-Run: ${receipt!.externalId}`,
    ]);

    const lint = pull.addJob({ command: 'lint', name: 'lint', running: true });
    pull.addJob(GREEN);
    lint.finish({ conclusion: 'failure' });
    expect((await said(pull, '**CI failed**')).body).toContain('<code>lint</code>');
    expect([receipt!.conclusion, receipt!.output.title]).toEqual([
      'neutral',
      expect.stringContaining('CI failed'),
    ]);
    expect(comment.history().join()).not.toContain('CI passed');

    // Neither another workflow's job of that name nor a run that skips it takes a failure back.
    pull.addJob({ ...GREEN, name: 'lint', workflow: 'Docs' });
    pull.addJob({ ...GREEN, name: 'lint', newRun: true, conclusion: 'skipped' });
    pull.addJob({ command: 'types', name: 'types', workflow: 'Types' });
    expect((await said(pull, '<code>types</code>')).body).toContain('<code>lint</code>');
    pull.addJob({ ...GREEN, name: 'types', workflow: 'Types' });

    pull.addJob({ ...GREEN, name: 'lint (${{ matrix.os }})', newRun: true, conclusion: 'cancelled' });
    pull.addJob({ ...GREEN, name: 'lint', newRun: true });
    expect((await said(pull, '**CI passed**')).body).toContain('4 checks');
    expect([receipt!.conclusion, receipt!.output.summary]).toEqual([
      'success',
      expect.stringContaining('CI passed'),
    ]);
  });

  it('follows the template and the sign-off, and CI on a pull request that it opened', async () => {
    const { repository, result, said, restart } = await shop(
      'verify: sh check.sh\ncommit:\n  message: "fix: {lower_subject}\\n\\nCloses #{number}"\n  sign_off: true\n',
    );
    repository.push(BREAKING.files);
    const issue = repository.openIssue({ title: 'Discounts are wrong [ci skip]' });
    issue.comment('@debugger');
    (await result(issue)).tick('Apply');
    await said(issue, 'Waiting for CI');

    const [opened] = repository.pullRequests();
    const { message, author, signed } = repository.commits(opened!.branch)[0]!;
    expect(opened!.title).toBe('fix: fix "Discounts are wrong (ci skip)"');
    expect(message).toMatch(`${opened!.title}\n\nCloses #${issue.number}\n\nMuster-Run: `);
    expect([signed, message.split('\n').at(-1)]).toEqual([
      true,
      `Signed-off-by: muster[bot] <${author.email}>`,
    ]);

    await restart();
    opened!.addStatus({ context: 'deploy/preview', state: 'success' });
    opened!.addJob(GREEN);
    expect((await said(issue, '**CI passed**')).body).toContain('2 checks');
    expect(repository.botChecks()[0]!.output.summary).toContain('CI passed');
  });
});

describe('a flaky failure', () => {
  async function flaky(options: WorldOptions = {}) {
    const red = { command: 'sh check.sh', output: 'Error: timed out waiting for the till' };
    const { script, env } = await flakyScript(red.output);
    const world = await openWorld(playing([say('It is a race.')]), {
      settings: 'review: false\n',
      env,
      ...options,
    });
    const pull = world.repository.openPullRequest({ files: { 'check.sh': script } });
    pull.addJob(red);
    pull.addJob({ ...red, name: 'test (22)' });
    pull.comment('@debugger');
    return { ...world, pull, comment: await world.result(pull) };
  }

  it('is rerun from its box, for those who may, and its result is followed', async () => {
    const { pull, comment, said, github } = await flaky();
    const reruns = () => github.requests.filter(({ path }) => path.endsWith('rerun-failed-jobs'));
    pull.comment('/muster rerun', { as: 'outsider' });
    await said(pull, 'only for people with write access');
    expect(reruns()).toEqual([]);

    comment.tick('Rerun');
    expect((await said(pull, 'Waiting for CI on the rerun')).body).not.toContain('- [ ] **Rerun**');
    expect(reruns().map(({ status }) => status)).toEqual([201]);
    for (const job of pull.checks().filter(({ conclusion }) => !conclusion))
      job.finish({ conclusion: 'success' });
    await said(pull, '**CI passed** on the rerun');

    pull.push({ 'README.md': 'A good shop.\n' });
    pull.comment('/muster rerun');
    await said(pull, '@maintainer The pull request has moved on');
  });

  it('says how to grant Actions write when the App lacks it', async () => {
    const permissions = {
      actions: 'read',
      checks: 'write',
      contents: 'write',
      issues: 'write',
      pull_requests: 'write',
    } as const;
    const { pull, comment, said } = await flaky({ github: { permissions } });
    comment.tick('Rerun');
    const { body } = await said(pull, '**Not rerun.** The App needs the Actions write permission');
    expect(body).toContain('- [ ] **Rerun**');
    pull.comment('/muster rerun');
    await said(pull, '@maintainer The App needs the Actions write permission');
  });
});

describe('on: rules', () => {
  it('start nothing unless the repository asks', async () => {
    const { repository, settled, runs } = await shop();
    const pull = repository.openPullRequest(BREAKING);
    pull.addJob(RED);
    pull.label('debug');
    await settled();
    expect(await runs()).toEqual([]);
  });

  it('start an agent once for a failed commit, and never for a fork or Muster’s own commit', async () => {
    const { repository, result, said, settled, runs } = await shop(
      'on:\n  - { check_failed: test, label: debug, agent: debugger, max_cost: 0.90 }\n',
    );
    const fork = repository.openPullRequest({ ...BREAKING, fork: true });
    fork.addJob(RED);
    fork.label('debug');
    await said(fork, 'Rules never run on a fork’s code');
    repository.push({ 'notes.md': 'Later.\n' }, { branch: 'stale', from: repository.head() });
    repository.openPullRequest({ branch: 'stale', as: 'outsider' }).addJob(RED);
    const pull = repository.openPullRequest(BREAKING);
    pull.addJob({ ...RED, name: 'testing docs' });
    await settled();
    expect(await runs()).toEqual([]);

    pull.addJob({ ...RED, name: 'test (22)' });
    pull.addJob({ ...RED, name: 'test (24)' });
    const comment = await result(pull);
    expect(comment.body).toMatch(/by the rule for the failed check <code>test \(22\).*Proof:.*of \$0\.90/s);
    pull.addJob(RED);
    comment.tick('Apply');
    await said(pull, '**Applied**');
    pull.addJob(RED);
    pull.label('debug');
    await said(pull, 'Rules never run on Muster’s own commits');
    await settled();
    expect(await runs()).toHaveLength(1);
  });

  it('check who set a label, and spend a budget of their own that leaves people theirs', async () => {
    const { repository, result, said, settled, runs, agentRequests } = await openWorld(
      playing([say('It is in the cart.')]),
      {
        settings:
          'review: false\non:\n  - { label: Question, agent: explorer, task: Answer it. }\n  - { label: typo, agent: nobody }\n',
      },
    );
    const issue = repository.openIssue();
    repository.setRole('triager', 'triage');
    issue.label('question', { as: 'triager' });
    issue.label('question', { as: 'labeller[bot]' });
    await settled();
    expect(await runs()).toEqual([]);

    issue.label('question');
    expect((await result(issue)).body).toContain('of $1.00');
    expect(agentRequests()[0]!.messages[0]!.text).toContain('Answer it.');
    issue.label('question');
    issue.label('typo');
    await said(issue, 'rule for `nobody` started nothing');
    expect(await runs()).toHaveLength(1);

    repository.push({
      '.github/muster.yml':
        'review: false\non_daily_cost: 0.0001\non: [{ label: question, agent: explorer }]\n',
    });
    const second = repository.openIssue();
    second.label('question');
    await said(second, 'the daily ceiling for rules');
    second.comment('@explorer where is it?');
    await said(second, 'It is in the cart.');
  });
});
