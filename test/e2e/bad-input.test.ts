import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '@muster/github-app';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startGitHub } from '../github/index.ts';
import { bash, CART_REPORT, FIX_CART, lastText, playing, read, say } from '../support/scripts.ts';
import { WORKING_CART } from '../support/shop.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

const ANSWER = playing([say('In src/cart.js:1.')]);

describe('a request that cannot start names the cause and the next step', () => {
  it.each([
    ['no key', { env: { ANTHROPIC_API_KEY: undefined } }, '@explorer', /ANTHROPIC_API_KEY/],
    ['an unpriced model', {}, '@explorer --model anthropic/claude-imagined-9', /no known price.*prices:/s],
    ['too large a budget', {}, '@explorer --budget 500', /over the maximum of \$10\.00/],
    ['a bad option', {}, '@explorer --budget lots', /--budget/],
    [
      'broken settings',
      { settings: 'review: true\nmax_cots: 1\n' },
      '@explorer',
      /muster\.yml:2: `max_cots` is not a setting/,
    ],
  ])('%s', async (_, options, comment, message) => {
    const world = await openWorld(ANSWER, options);
    const issue = world.repository.openIssue({});
    issue.comment(comment);
    expect((await world.said(issue, '@maintainer')).body).toMatch(message);
    expect(world.model.requests).toEqual([]);
  });
});

it('refuses a sender without write access once a thread, and spends nothing', async () => {
  const world = await openWorld(ANSWER);
  const issue = world.repository.openIssue({});
  issue.comment('@explorer hello', { as: 'outsider' });
  issue.comment('/explorer hello again', { as: 'outsider' });
  await world.said(issue, 'write access');
  await world.settled();
  expect(issue.botComments()).toHaveLength(1);
  expect(await world.runs()).toEqual([]);
});

it('asks again when GitHub cannot say what the sender may do', async () => {
  const world = await openWorld(ANSWER);
  const issue = world.repository.openIssue({});
  const outage = world.github.faults.fail(502, { match: /permission$/, times: 4 });
  issue.comment('@explorer where is the cart?');
  await world.result(issue);
  expect(outage.hits).toBe(4);
  expect(issue.botComments()).toHaveLength(1);
});

it('keeps the work when the provider fails, and goes on from it', async () => {
  let isDown = true;
  const world = await openWorld(
    playing([FIX_CART, () => (isDown ? { status: 401, error: 'Bad key' } : say(CART_REPORT))]),
  );
  const pull = world.failingPull();
  pull.comment('@debugger');
  const failed = await world.result(pull);
  expect(failed.body).toMatch(
    /could not finish.*401.*`\/muster continue`.*edit `src\/cart\.js`.*1 file changed/s,
  );

  isDown = false;
  pull.comment('/muster continue');
  const resumed = await world.result(pull, 2);
  expect(resumed.body).toContain('✅ **Proof:**');
  const branches = world.repository.branches().filter((name) => name.startsWith('muster/'));
  expect(branches.map((branch) => world.repository.file('src/cart.js', branch))).toEqual([WORKING_CART]);
});

it('says that a log has expired, and proves the fix without it', async () => {
  const world = await openWorld(playing([bash('node --test'), FIX_CART, say(CART_REPORT)]));
  const pull = world.failingPull();
  pull.job.expireLog();
  pull.comment('@debugger');
  const { body } = await world.result(pull);
  expect(lastText(world.agentRequests()[0]!)).toContain('Its log has expired');
  expect(body).toMatch(/✅ \*\*Proof:.*has expired or cannot be read\. Rerun the job/s);
});

it('tells the agent and the maintainer of a failed install', async () => {
  const world = await openWorld(playing([bash('true'), say('The install is broken.')]), {
    settings: 'setup: echo "no such package" && exit 3\n',
  });
  const issue = world.repository.openIssue({});
  issue.comment('@verifier');
  const { body } = await world.result(issue);
  expect(JSON.stringify(world.agentRequests()[1]!.messages)).toMatch(/Set-up failed.*no such package/);
  expect(body).toMatch(/Set-up failed: .* exited with 3.*no such package.*`setup:`/s);
});

it('answers a binary file, a path outside, an unknown tool and bad arguments with results that the model can act on', async () => {
  const calls = [
    read('logo.png'),
    read('../../etc/passwd'),
    {
      calls: [
        { tool: 'fly', input: {} },
        { tool: 'read', input: { file: 'x' } },
      ],
    },
  ];
  const world = await openWorld(playing([...calls, say('Done.')]), { files: { 'logo.png': '\0\0PNG\0' } });
  const issue = world.repository.openIssue({});
  issue.comment('@explorer');
  await world.result(issue);
  const results = world
    .agentRequests()
    .at(-1)!
    .messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringMatching(/binary/),
    expect.stringMatching(/Denied.*outside/),
    expect.stringMatching(/no tool fly\. You have: read, glob, grep/),
    expect.stringMatching(/Bad arguments for read.*path/s),
  ]);
  expect(world.repository.botChecks()[0]!.output.summary).toMatch(
    /### Denied\n\n- read <code>\.\.\/\.\.\/etc\/passwd/,
  );
});

it('runs no agent with a shell on a server whose sandbox does not work, and says how to mend it', async () => {
  const world = await openWorld(ANSWER, { env: { PATH: pathWithOnly('git') } });
  const issue = world.repository.openIssue({});
  issue.comment('@verifier');
  expect((await world.result(issue)).body).toMatch(/could not finish.*bubblewrap/s);
  expect(world.model.requests).toEqual([]);
});

it.each([undefined, '', 'development'])('refuses to start with %j as its webhook secret', async (secret) => {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  await expect(serve({ ...github.env, WEBHOOK_SECRET: secret })).rejects.toThrow(/WEBHOOK_SECRET is/);
});

function pathWithOnly(program: string) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-path-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(execFileSync('which', [program], { encoding: 'utf8' }).trim(), join(folder, program));
  return folder;
}

it('ends a run whose checkout fails with the cause, and pays for no second call', async () => {
  const project = await openProject(playing([FIX_CART, say('Nothing needed fixing.')]));
  // No file system takes so long a name, and a sparse clone need not hold it.
  const path = `docs/${'long'.repeat(80)}`;
  project.git(
    'update-index',
    '--add',
    '--cacheinfo',
    `100644,${project.git('rev-parse', ':src/cart.js')},${path}`,
  );
  project.git('update-index', '--skip-worktree', path);
  project.git('commit', '-qm', 'Add a page');

  const { result } = await project.run();
  expect(result).toMatchObject({
    reason: 'error',
    detail: expect.stringMatching(/^The checkout failed.*too long/s),
  });
  expect(project.model.requests).toHaveLength(1);
});
