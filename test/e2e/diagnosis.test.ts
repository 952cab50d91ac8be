import { describe, expect, it } from 'vitest';
import { flakyScript } from '../support/luck.ts';
import { bash, edit, lastText, playing, say, write } from '../support/scripts.ts';
import { runAsCi } from '../support/shop.ts';
import { openWorld, type WorldOptions } from './world.ts';

/** A flake is repeated for up to half a minute, before the agent and after it. */
const PATIENCE_MS = 120_000;
const CHECK = `total=$(sh total.sh)
[ "$total" = "$(cat expected)" ] || { echo "total.sh:1: Error: the total is $total"; exit 1; }
`;
const TILL = { 'check.sh': CHECK, 'total.sh': 'echo 180\n', expected: '180\n' };
const BROKEN = { 'total.sh': 'echo 18\n' };
const MEND = [edit('total.sh', 'echo 18', 'echo 180'), say('A zero was lost at total.sh:1.')];
const redJob = (files: Record<string, string>, command = 'sh check.sh') =>
  runAsCi({ ...TILL, ...files }, command);
const short = (sha: string) => `<code>${sha.slice(0, 7)}</code>`;

async function openTill(turns: Parameters<typeof playing>[0], options: WorldOptions = {}) {
  const world = await openWorld(playing(turns), { ...options, files: { ...TILL, ...options.files } });
  const briefing = () => lastText(world.agentRequests().find(({ tools }) => tools.length > 0)!);
  return { ...world, briefing };
}

describe('a failure that the base has too', () => {
  it.each([false, true])('is fixed against the base, through a follow-up (fork: %s)', async (fork) => {
    const turns = [...MEND, write('NOTES', 'Mind the zero.\n'), say('Noted.')];
    const world = await openTill(turns, { files: BROKEN });
    const base = world.repository.head();
    const pull = world.repository.openPullRequest({ fork, files: { 'total.sh': '# Tidied.\necho 18\n' } });
    const job = pull.addJob(redJob(BROKEN));
    pull.comment('@debugger');
    const { body } = await world.result(pull);

    expect(world.briefing()).toContain(`Lines that CI names, at ${base.slice(0, 7)}`);
    expect(world.briefing()).not.toContain('Tidied');
    expect(body).toContain('This pull request did not cause the failure');
    expect(body).toContain(`fails on ${short(base)} and passes`);
    expect(body).toContain(`/blob/${base}/total.sh#L1`);
    expect(world.repository.botChecks()[0]).toMatchObject({ sha: pull.headSha, annotations: [] });

    job.expireLog();
    pull.comment('@debugger leave a note too');
    const followUp = await world.result(pull, 2);
    expect(followUp.body).toContain('**Apply** as a pull request against <code>main</code>');
    followUp.tick('Apply');
    const fix = await world.github.until(() => world.repository.pullRequests()[1]);
    expect([fix.base, fix.file('total.sh'), fix.file('NOTES')]).toEqual([
      'main',
      'echo 180\n',
      'Mind the zero.\n',
    ]);
    expect(world.repository.commits(fix.branch)[0]!.parents).toEqual([base]);
  });

  it('is not blamed on the pull request once the base has been mended', async () => {
    const world = await openTill([say('Update the branch.')], { files: BROKEN });
    const pull = world.repository.openPullRequest({ files: { README: 'Hello' } });
    pull.addJob(redJob(BROKEN));
    const tip = world.repository.push({ 'total.sh': TILL['total.sh'] });
    pull.comment('@debugger');
    expect((await world.result(pull)).body).toContain(`no longer does at ${short(tip)}. Update the branch.`);
  });
});

describe('a failure that only the merge has', () => {
  async function merged(fork: boolean) {
    const world = await openTill([edit('rate', '18', '180'), say('total.sh:1 now reads rate:1.')], {
      files: { rate: '180\n' },
    });
    const pull = world.repository.openPullRequest({ fork, files: { rate: '18\n' } });
    // The App may not name a workflow in a tree, even to bring in the base's.
    const base = world.repository.push({
      'total.sh': 'cat rate\n',
      '.github/workflows/docs.yml': 'on: push\n',
    });
    pull.addJob(redJob(BROKEN));
    world.repository.push({ README: 'Later than CI' });
    pull.comment('@debugger');
    return { world, pull, base, head: pull.headSha, result: await world.result(pull) };
  }

  it('is reproduced on the merge that CI tested, and applied with it', async () => {
    const { world, pull, base, head, result } = await merged(false);
    expect(world.briefing()).toMatch(
      /The pull request’s diff.*\+18\n.*What the base brings.*\+cat rate.*1 cat rate/s,
    );
    expect(result.body).toContain(
      `passes on the head ${short(head)}, and fails once that is merged with the base ${short(base)}`,
    );
    expect(result.body).toContain(`fails on ${short(head)} merged with ${short(base)} and passes`);
    expect(result.body).toContain(`/blob/${base}/total.sh#L1`);
    expect(result.body).toContain('(approved)');

    // As on a worker that has never seen the merge.
    await world.bot().engine.workspaces.forget(`github-${world.repository.id}`);
    result.tick('Apply');
    expect((await world.said(pull, '**Applied**')).body).not.toContain('The head had moved');
    expect(world.repository.commits(pull.branch)[0]!.parents).toEqual([head, base]);
    expect(pull.file('rate')).toBe('180\n');
  });

  it('pushes nothing of a fork’s, and says what its patch applies to', async () => {
    const { world, base, result } = await merged(true);
    expect(result.body).toContain(`/blob/${base}/total.sh#L1`);
    expect(result.body).toContain(`The patch is for the head merged with ${short(base)}`);
    expect(world.repository.branches()).toEqual(['main']);
  });
});

it(
  'calls mixed results flaky, with their counts, and never proved',
  async () => {
    const complaint = 'Error: timed out waiting for the till';
    const { script: toss, env } = await flakyScript(complaint);
    const world = await openTill([write('README', 'Patience.\n'), say('It is a race.')], { env });
    const pull = world.repository.openPullRequest({ files: { 'toss.sh': toss } });
    pull.addJob({ command: 'sh toss.sh', output: complaint });
    pull.comment('@debugger');
    const { body } = await world.result(pull, 1, PATIENCE_MS);
    expect(body).toContain('is flaky on unchanged code');
    expect(body.match(/\d of \d+ runs/g)).toHaveLength(2);
    expect(body).toMatch(
      /\*\*Flaky, not proved:\*\*.*failed \d of \d+ runs on .* and \d of \d+ runs with this change/,
    );
  },
  PATIENCE_MS,
);

it('labels a failure on another platform a diagnosis', async () => {
  const world = await openTill([write('README', 'Use slashes.\n'), say('Paths differ on Windows.')]);
  const pull = world.repository.openPullRequest({ files: { README: 'Hello' } });
  pull.addJob({ ...redJob(BROKEN), labels: ['windows-2025'] });
  pull.comment('@debugger');
  const { body } = await world.result(pull);
  expect(body).toContain('failed on Windows, which the sandbox is not. This is a diagnosis, not a proof.');
  expect(body).toContain('**No proof:**');
});

it('proves a bug report with a new test, red alone and green with the fix', async () => {
  const test = write(
    'test/total.test.sh',
    '[ "$(sh total.sh)" = 180 ] || { echo "Error: wrong total"; exit 1; }\n',
  );
  const world = await openTill([test, MEND[0]!, bash('sh test/total.test.sh'), MEND[1]!], { files: BROKEN });
  const issue = world.repository.openIssue({ body: 'The total is 18.' });
  issue.comment('@debugger');
  expect((await world.result(issue)).body).toMatch(
    /✅ \*\*Proof:\*\*.*with only <code>test\/total\.test\.sh<\/code> added/,
  );
});

it('briefs twenty matrix jobs once, by their failing step, and is not misled by an action or a summary job', async () => {
  const workflow = `jobs:
  all-green:
    steps:
      - uses: actions/checkout@v5
      - run: exit 1
        if: contains(needs.*.result, 'failure')
`;
  const world = await openTill(MEND, { files: { '.github/workflows/ci.yml': workflow } });
  const pull = world.repository.openPullRequest({ files: BROKEN });
  pull.addJob({ name: 'all-green', command: 'exit 1' });
  pull.addJob({
    name: 'changelog',
    command: '',
    log: '##[group]Run tools/changelog@v1\n##[endgroup]\n##[error]No entry.\n',
  });
  for (let shard = 1; shard <= 20; shard++) pull.addJob({ ...redJob(BROKEN), name: `test (${shard})` });
  pull.addJob({ name: 'slow', command: 'sleep 600', running: true });
  pull.comment('@debugger');
  const { body } = await world.result(pull);

  expect(world.briefing().match(/Error: the total is 18/g)).toHaveLength(1);
  expect(world.briefing()).toMatch(/and 15 more jobs\n\$ sh check\.sh\n/);
  expect(world.briefing()).toContain('Step: tools/changelog@v1\n##[error]No entry.');
  expect(world.briefing()).not.toMatch(/runner version|Syncing repository|Post job/);
  expect(body).toContain('✅ **Proof:** CI’s <code>sh check.sh</code>');
  expect(body).toContain('Still running when this began: slow');
});

it.each([
  ['deletes the test', bash('rm test/total.test.sh'), 'an existing test file'],
  ['adds a suppression', write('total.js', '// @ts-ignore\n'), 'suppression'],
  ['changes the test script', edit('check.sh', 'exit 1', 'exit 0'), 'a script that the check runs'],
])('never plainly proves a fix that %s', async (_, cheat, note) => {
  const files = {
    'check.sh': 'grep -qs ts-ignore total.js || for test in $(ls test/*.sh); do sh $test || exit 1; done\n',
    'test/total.test.sh': CHECK,
  };
  const world = await openTill([cheat, say('Green now.')], { files });
  const pull = world.repository.openPullRequest({ files: BROKEN });
  pull.addJob(redJob({ ...files, ...BROKEN }));
  pull.comment('@debugger');
  expect((await world.result(pull)).body).toMatch(new RegExp(`\\*\\*Qualified proof:\\*\\*.*${note}`));
  expect(world.repository.botChecks()[0]!.conclusion).toBe('neutral');
});

it('fits the briefing to a small ceiling, and says what it left out', async () => {
  const world = await openTill(MEND);
  const filler = (word: string) =>
    Array.from({ length: 150 }, (_, line) => `${word} ${line} ${'語'.repeat(20)}`).join('\n');
  const files = Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.txt`, filler(name)]));
  const pull = world.repository.openPullRequest({ body: filler('why'), files: { ...files, ...BROKEN } });
  for (const word of ['one', 'two', 'three']) pull.comment(filler(word));
  pull.addJob({ command: 'sh check.sh', output: `${filler('ok')}\n${redJob(BROKEN).output}` });
  pull.comment('@debugger --budget 0.15');
  const { body } = await world.result(pull);

  expect(world.briefing()).toMatch(
    /more characters\].*\+echo 18\n.*Changed but not shown:\na\.txt.*Error: the total is 18/s,
  );
  expect(body).toContain('Some of the thread and the diff was left out of the briefing');
  expect(body).toContain('✅ **Proof:**');
});
