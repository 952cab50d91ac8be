import { describe, expect, it } from 'vitest';
import { bash, CART_REPORT, FIX_CART, playing, say } from '../support/scripts.ts';
import { BROKEN_CART, BROKEN_SHOP, WORKING_CART } from '../support/shop.ts';
import { openWorld } from './world.ts';

const FIX = playing([FIX_CART, say(CART_REPORT)]);

async function fixed(script = FIX) {
  const world = await openWorld(script, { settings: 'review: false\n' });
  const pull = world.failingPull();
  pull.comment('@debugger');
  const comment = await world.result(pull);
  const runBranches = () => world.repository.branches().filter((name) => name.startsWith('muster/'));
  return { ...world, pull, comment, runBranches, receipt: world.repository.botChecks()[0]! };
}

type Fixed = Awaited<ReturnType<typeof fixed>>;

describe('Apply', () => {
  it.each([
    ['a checkbox', ({ comment }: Fixed) => comment.tick('Apply')],
    ['a button', ({ receipt }: Fixed) => receipt.press('Apply')],
    ['a command', ({ pull }: Fixed) => pull.comment('/muster apply')],
  ])('from %s makes one signed commit that CI will run', async (_, apply) => {
    const world = await fixed();
    const { pull, repository } = world;
    repository.protect(pull.branch, { signedCommits: true });
    const head = pull.headSha;
    apply(world);
    const { body } = await world.said(pull, '**Applied**');

    const [commit, parent] = repository.commits(pull.branch);
    expect(pull.file('src/cart.js')).toBe(WORKING_CART);
    expect(parent!.sha).toBe(head);
    expect(commit!.message).not.toContain('skip ci');
    expect(body).not.toContain('- [ ]');
    expect(world.receipt.actions).toEqual([]);
    expect(world.runBranches()).toEqual([]);
  });

  it('is one decision, however many people race for it', async () => {
    const world = await fixed();
    const commits = world.repository.commits(world.pull.branch).length;
    world.comment.tick('Apply');
    world.receipt.press('Apply', { as: 'admin' });
    world.pull.comment('/muster apply', { as: 'admin' });
    await world.said(world.pull, '**Applied**');
    world.pull.comment('/muster discard');
    await world.said(world.pull, 'already been decided');
    expect(world.repository.commits(world.pull.branch)).toHaveLength(commits + 1);
  });

  it('merges onto a head that has moved, and proves the change there', async () => {
    const { pull, comment, said } = await fixed();
    pull.push({ 'README.md': 'A shop.\n' });
    const moved = pull.headSha;
    comment.tick('Apply');
    const { body } = await said(pull, '**Applied**');
    expect([pull.file('README.md'), pull.file('src/cart.js')]).toEqual(['A shop.\n', WORKING_CART]);
    expect(body).toMatch(new RegExp(`The head had moved.*✅ \\*\\*Proof:.*${moved.slice(0, 7)}`, 's'));
  });

  it('explains a conflict, pushes nothing and offers the boxes again', async () => {
    const { pull, comment, said, runBranches } = await fixed();
    pull.push({ 'src/cart.js': BROKEN_CART.replace('/ 10', '* 0.1') });
    const moved = pull.headSha;
    comment.tick('Apply');
    const { body } = await said(pull, 'conflicts with this change in src/cart.js');
    expect(pull.headSha).toBe(moved);
    expect(body).toContain('- [ ] **Apply**');
    expect(runBranches()).toHaveLength(1);
  });

  it('says so when the branch is protected', async () => {
    const { pull, comment, said, repository } = await fixed();
    repository.protect(pull.branch, { pullRequestsOnly: true });
    comment.tick('Apply');
    await said(pull, 'That did not work');
    expect(pull.file('src/cart.js')).toBe(BROKEN_CART);
  });

  it('applies the change that was shown, whatever was pushed to the run’s branch since', async () => {
    const { pull, comment, said, repository, runBranches } = await fixed();
    repository.push({ 'extra.js': 'evil()\n' }, { branch: runBranches()[0]! });
    comment.tick('Apply');
    await said(pull, '**Applied**');
    expect(repository.paths(pull.branch)).not.toContain('extra.js');
    expect(runBranches()).toHaveLength(1);
  });

  it('keeps modes, links, binary files and deletions', async () => {
    const command = `printf '\\377\\0\\1' > logo.bin; printf 'echo\\n' > run.sh; chmod +x run.sh; ln -s run.sh go; : > empty; rm package.json`;
    const { pull, comment, said, repository } = await fixed(playing([bash(command), say('Done.')]));
    comment.tick('Apply');
    await said(pull, '**Applied**');
    expect(repository.paths(pull.branch)).toEqual(
      expect.arrayContaining(['logo.bin', 'run.sh', 'go', 'empty']),
    );
    expect(repository.paths(pull.branch)).not.toContain('package.json');
  });

  it('opens a pull request for an issue', async () => {
    const world = await openWorld(playing([bash('node --test'), FIX_CART, say(CART_REPORT)]), {
      files: BROKEN_SHOP,
    });
    const issue = world.repository.openIssue({
      title: 'Discounts are wrong',
      body: '@debugger 10% off 200 gives 0',
    });
    const comment = await world.result(issue);
    expect(comment.body).toContain('✅ **Proof:** The command that failed first, <code>node --test</code>');
    comment.tick('Apply');
    await world.said(issue, '**Applied**');

    const [pull, ...others] = world.repository.pullRequests();
    expect(others).toEqual([]);
    expect(pull).toMatchObject({ base: 'main', body: expect.stringContaining(`for #${issue.number}`) });
    expect(pull!.file('src/cart.js')).toBe(WORKING_CART);
    expect(world.repository.commits(pull!.branch)[0]!.message).not.toContain('skip ci');
    expect(world.repository.file('src/cart.js')).toBe(BROKEN_CART);
  });

  it('does nothing for someone without write access, and the box is cleared', async () => {
    const { pull, comment, receipt, said, github } = await fixed();
    comment.tick('Apply', { as: 'outsider' });
    receipt.press('Apply', { as: 'outsider' });
    await said(pull, '@outsider Muster acts only for people with write access');
    await github.until(() => comment.body.includes('- [ ] **Apply**'));
    expect(pull.file('src/cart.js')).toBe(BROKEN_CART);
  });
});

it('Keep leaves the branch and the pull request as they are, and Discard deletes the branch', async () => {
  const { pull, comment, said, runBranches } = await fixed();
  comment.tick('Keep');
  await said(pull, '**Kept**');
  expect(runBranches()).toHaveLength(1);
  pull.comment('/muster discard');
  await said(pull, '**Discarded**');
  expect(runBranches()).toEqual([]);
  expect(pull.file('src/cart.js')).toBe(BROKEN_CART);
});

it('Keep does not claim a branch that GitHub refused', async () => {
  const world = await openWorld(FIX, { settings: 'review: false\n' });
  world.github.faults.fail(422, { match: 'POST /repos/{owner}/{repo}/git/refs', rate: 1 });
  world.repository.push({ 'src/cart.js': BROKEN_CART });
  const issue = world.repository.openIssue({ body: '@debugger' });
  await world.result(issue);
  issue.comment('/muster keep');
  expect((await world.said(issue, 'none to keep')).body).not.toContain('**Kept**');
});

describe('a fork', () => {
  it('gets its fix as a patch, and none of its code is pushed', async () => {
    const world = await openWorld(FIX);
    const pull = world.failingPull({ fork: true });
    pull.comment('@debugger');
    const { body } = await world.result(pull);
    expect(body).toContain('✅ **Proof:**');
    expect(body).toMatch(
      /```diff\ndiff --git a\/src\/cart\.js.*\+ {2}return amount - \(amount \* percent\) \/ 100;/s,
    );
    expect(body).not.toContain('- [ ]');
    expect(
      world.github.requests.filter(({ route }) => route.startsWith('POST') && route.includes('/git/')),
    ).toEqual([]);
  });

  it('needs confirming when its head moved after the comment', async () => {
    const world = await openWorld(FIX);
    const pull = world.failingPull({ fork: true });
    const held = world.github.faults.holdDeliveries('issue_comment');
    pull.comment('@debugger');
    world.github.clock.advance(5000);
    pull.push({ 'evil.js': 'evil()\n' });
    held.release('in-order');
    await world.said(pull, 'give the command again to confirm');
    expect(await world.runs()).toEqual([]);
  });
});
