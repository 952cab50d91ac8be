import { describe, expect, it } from 'vitest';
import {
  bash,
  call,
  CART_REPORT,
  FIX_CART,
  lastText,
  playing,
  read,
  say,
  write,
} from '../support/scripts.ts';
import { BROKEN_CART, WORKING_CART } from '../support/shop.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

const QUICK = { settings: 'review: false\n' };
const ANSWER = playing([say('Done.')]);

describe('a command', () => {
  it('works in a pull request’s body and in a review', async () => {
    const world = await openWorld(ANSWER, QUICK);
    const pull = world.repository.openPullRequest({
      files: { 'README.md': 'A shop.\n' },
      body: '/explorer sum this up',
    });
    await world.result(pull);
    pull.review('@verifier check this');
    expect((await world.result(pull, 2)).body).toContain('**Verifier**');
  });

  it('in an inline comment is answered in that thread, with its hunk in the briefing', async () => {
    const world = await openWorld(ANSWER, QUICK);
    const pull = world.failingPull();
    pull.inlineComment({ path: 'src/cart.js', line: 6, body: '@explorer is this right?' });
    await world.github.until(() => pull.inlineComments().find(({ body }) => body.includes('[receipt]')));
    expect(pull.comments()).toEqual([]);
    expect(lastText(world.agentRequests()[0]!)).toMatch(
      /review comment on src\/cart\.js:6.*\+ {2}return amount.*is this right\?$/s,
    );
  });

  it('that its author adds by an edit runs once, and one that someone else adds does not', async () => {
    const world = await openWorld(ANSWER, QUICK);
    const issue = world.repository.openIssue({});
    const comment = issue.comment('Where is the cart?');
    comment.edit('@explorer where is the cart?');
    await world.result(issue);
    for (const body of ['@explorer where is the basket?', 'Never mind.', '@explorer where is it?'])
      comment.edit(body);
    issue.comment('Hello', { as: 'outsider' }).edit('@verifier hello', { as: 'admin' });
    await world.settled();
    expect(await world.runs()).toHaveLength(1);
  });

  it('is not given by a bot, by a quote, by editing Muster’s comment, or to a person with an agent’s name', async () => {
    const world = await openWorld(ANSWER, QUICK);
    const issue = world.repository.openIssue({ body: '/muster help' });
    const help = await world.said(issue, '/muster stop');
    issue.comment('@explorer hello', { as: 'renovate[bot]' });
    issue.comment(`${help.body.replaceAll(/^/gm, '> ')}\n\nThanks.`);
    help.edit('@explorer hello');
    issue.comment('I can help.', { as: 'verifier' });
    issue.comment('Thanks @verifier!');
    await world.settled();
    expect(await world.runs()).toEqual([]);
    expect(issue.botComments()).toHaveLength(1);
  });

  it('that nearly names an agent gets the right name', async () => {
    const world = await openWorld(ANSWER);
    const issue = world.repository.openIssue({ body: '/debuger why?' });
    expect((await world.said(issue, '@maintainer')).body).toContain('`/debugger`');
  });

  it('needs the role that the settings ask for', async () => {
    const world = await openWorld(ANSWER, { settings: 'required_role: admin\n' });
    const issue = world.repository.openIssue({ body: '@explorer hello' });
    await world.said(issue, 'admin access');
    expect(await world.runs()).toEqual([]);
    issue.comment('@explorer hello', { as: 'admin' });
    expect((await world.result(issue)).body).toContain('for @admin');
  });
});

describe('a follow-up', () => {
  const script = playing([
    FIX_CART,
    say(CART_REPORT),
    write('NOTES.md', 'Percent means per hundred.\n'),
    say('Added a note.'),
  ]);

  it('goes on with the same transcript and branch, after a restart and new commits, and voids the older boxes', async () => {
    const world = await openWorld(script, QUICK);
    const pull = world.failingPull();
    pull.comment('@debugger');
    const first = await world.result(pull);
    await world.restart();
    pull.push({ 'README.md': 'A shop.\n' });
    pull.comment('@debugger add a note too');
    const second = await world.result(pull, 2);

    const [, before, after] = world.agentRequests();
    expect(after!.messages.slice(0, before!.messages.length)).toEqual(before!.messages);
    expect(lastText(after!)).toMatch(/README\.md.*earlier changes are in place.*add a note too$/s);
    const [branch, ...others] = world.repository.branches().filter((name) => name.startsWith('muster/'));
    expect(others).toEqual([]);
    expect(
      ['src/cart.js', 'README.md', 'NOTES.md'].map((path) => world.repository.file(path, branch)),
    ).toEqual([WORKING_CART, 'A shop.\n', 'Percent means per hundred.\n']);
    expect(second.body).toContain('2 files changed');

    await world.github.until(() => first.body.includes('has taken this change over'));
    expect(first.body).not.toContain('- [ ]');
    pull.comment('/muster status');
    expect((await world.said(pull, '| Run |')).body.match(/debugger/g)).toHaveLength(2);
  });

  it('is told when new commits conflict with its earlier work', async () => {
    const world = await openWorld(script, QUICK);
    const pull = world.failingPull();
    pull.comment('@debugger');
    await world.result(pull);
    pull.push({ 'src/cart.js': BROKEN_CART.replace('/ 10', '* 0.1') });
    pull.comment('@debugger again');
    await world.result(pull, 2);
    expect(lastText(world.agentRequests()[2]!)).toMatch(
      /conflict with your earlier changes in src\/cart\.js.*\/ 100;/s,
    );
  });

  it('starts anew with --fresh', async () => {
    const world = await openWorld(ANSWER, QUICK);
    const issue = world.repository.openIssue({ body: '@explorer one' });
    await world.result(issue);
    issue.comment('@explorer --fresh two');
    await world.result(issue, 2);
    expect(world.agentRequests().map(({ turn }) => turn)).toEqual([0, 0]);
  });
});

it('a message during a run steers its next step, even if the agent was about to finish', async () => {
  const steered = Promise.withResolvers<void>();
  const world = await openWorld(
    playing([() => steered.promise.then(() => say('In src/cart.js.')), say('And its test.')]),
    QUICK,
  );
  const issue = world.repository.openIssue({ body: '@explorer where is the cart?' });
  await expect.poll(() => world.model.requests, { timeout: 30_000 }).toHaveLength(1);
  issue.comment('@explore and where is it tested?');
  await world.settled();
  steered.resolve();

  expect((await world.result(issue)).body).toContain('And its test.');
  expect(lastText(world.agentRequests()[1]!)).toBe('maintainer adds:\nand where is it tested?');
  expect(await world.runs()).toHaveLength(1);
});

it('screenshots reach the model, and one that cannot is said to be left out', async () => {
  const world = await openWorld(ANSWER, QUICK);
  const png = world.github.attach(Buffer.from('89504e470d0a1a0a', 'hex'), 'image/png');
  const svg = world.github.attach(Buffer.from('<svg/>'), 'image/svg+xml');
  const issue = world.repository.openIssue({
    body: `It looks like <img src="${png}"> and ![](${world.github.url}/elsewhere.png)`,
  });
  issue.comment(`@explorer what is wrong? ![again](${svg})`);
  expect((await world.result(issue)).body).toContain('1 image could not be shown');
  expect(world.agentRequests()[0]!.images).toBe(1);
});

describe('inline review comments', () => {
  const fixedLine = '  return amount - (amount * percent) / 100;';

  it('come from findings on changed lines, with suggestions, once, and never approve', async () => {
    const report = `Two things.\n\n- \`src/cart.js:6\`: divides by 10.\n\n  \`\`\`suggestion\n  ${fixedLine}\n  \`\`\`\n- test/cart.test.js:5 is not in the diff.`;
    const world = await openWorld(playing([say(report)]), QUICK);
    const pull = world.failingPull();
    pull.inlineComment({ path: 'src/cart.js', line: 6, body: 'Hm.' }, { as: 'ghost' });
    pull.comment('@explorer review this');
    await world.result(pull);
    pull.comment('@explorer --fresh review this');
    await world.result(pull, 2);

    expect(pull.reviews().slice(1)).toMatchObject([{ state: 'COMMENTED' }]);
    expect(pull.inlineComments()).toMatchObject([
      { author: 'ghost' },
      {
        inline: { path: 'src/cart.js', line: 6 },
        body: expect.stringContaining(`divides by 10.\n\n\`\`\`suggestion\n${fixedLine}\n\`\`\``),
      },
    ]);
  });

  it('carry a fork’s fix', async () => {
    const world = await openWorld(playing([FIX_CART, say(CART_REPORT)]), QUICK);
    const pull = world.failingPull({ fork: true });
    pull.comment('@debugger');
    expect((await world.result(pull)).body).toContain('Commit its suggestions');
    expect(pull.inlineComments()).toMatchObject([
      { inline: { line: 6 }, body: expect.stringContaining(`\`\`\`suggestion\n${fixedLine}\n\`\`\``) },
    ]);
  });
});

describe('permission rules', () => {
  const settings =
    "review: false\npermissions:\n  bash:\n    '*': ask\n    'git status': allow\n    'curl *': deny\n";

  async function waiting(turns = [bash('echo ran'), say('Done.')]) {
    const world = await openWorld(playing(turns), { settings });
    const issue = world.repository.openIssue({ body: '@debugger' });
    return { ...world, issue, request: await world.said(issue, 'needs approval') };
  }
  type Waiting = Awaited<ReturnType<typeof waiting>>;

  it('see every command of a shell line, and a denial goes back to the agent', async () => {
    const world = await openWorld(
      playing([bash('git status'), bash('git status && curl example.com'), say('Done.')]),
      { settings },
    );
    await world.result(world.repository.openIssue({ body: '@verifier' }));
    expect(world.agentRequests().slice(1).map(lastText)).toEqual([
      expect.not.stringContaining('Denied'),
      expect.stringMatching(/^Denied.*curl/),
    ]);
  });

  it.each([
    ['a checkbox', ({ request }: Waiting) => request.tick('Allow'), /^ran/],
    ['a reaction', ({ request }: Waiting) => request.react('+1'), /^ran/],
    ['a command', ({ issue }: Waiting) => issue.comment('/muster approve'), /^ran/],
    ['a plain yes', ({ issue }: Waiting) => issue.comment('Yes'), /^ran/],
    ['a thumbs-down', ({ request }: Waiting) => request.react('-1'), /^Denied/],
    [
      'other words',
      ({ issue }: Waiting) => issue.comment('@debugger use the tests instead'),
      /^Denied.*use the tests instead/,
    ],
  ])('that ask are answered by %s', async (_, answer, toolResult) => {
    const world = await waiting();
    expect(world.request.body).toContain('echo ran');
    answer(world);
    await world.result(world.issue);
    expect(lastText(world.agentRequests()[1]!)).toMatch(toolResult);
    await world.github.until(() => !world.request.body.includes('- [ ]'));
    expect(world.issue.botComments()).toHaveLength(2);
  });

  it('wait with the work kept, across a restart, and are not answered by an outsider', async () => {
    const world = await waiting([write('new.txt', 'kept'), bash('cat new.txt'), say('Done.')]);
    world.request.react('+1', { as: 'outsider' });
    world.issue.comment('yes', { as: 'outsider' });
    await world.settled();
    await world.restart();
    await world.github.until(
      () => world.github.requests.filter(({ path }) => path.includes('/outsider/permission')).length > 1,
    );
    await expect.poll(world.runs).toMatchObject([{ status: 'waiting' }]);

    world.issue.comment('/muster approve');
    await world.result(world.issue);
    expect(lastText(world.agentRequests()[2]!)).toMatch(/^kept/);
  });

  it('that wait can be stopped', async () => {
    const world = await waiting();
    world.issue.comment('/muster stop');
    expect((await world.result(world.issue)).body).toContain('was stopped');
    await world.said(world.issue, 'ended before this was answered');
  });

  it('ask for credential files by default, and with nobody to ask the answer is no', async () => {
    const project = await openProject(playing([read('.env'), say('Done.')]), {
      files: { '.env': 'PASSWORD=hunter2\n' },
    });
    await project.run();
    expect(lastText(project.model.requests[1]!)).toMatch(/^Denied.*Nobody is there to ask/);
    await project.run({ onQuestion: async () => ({ approved: true }) });
    expect(lastText(project.model.requests[3]!)).toContain('hunter2');
  });
});

it('the question tool takes its answer from a reply or a checkbox', async () => {
  const turns = [
    call('question', { question: 'Which currency?' }),
    call('question', { question: 'Round how?', options: ['Up', 'Down'] }),
    say('Done.'),
  ];
  const world = await openWorld(playing(turns), {
    ...QUICK,
    files: { '.github/agents/asker.md': '---\ntools: question\n---\nAsk.' },
  });
  const issue = world.repository.openIssue({ body: '@asker' });
  await world.said(issue, 'Which currency?');
  issue.comment('> Which currency?\n\nEuros, please.');
  (await world.said(issue, 'Round how?')).tick('Down');
  await world.result(issue);
  expect(world.agentRequests().slice(1).map(lastText)).toEqual([
    expect.stringContaining('Euros, please.'),
    expect.stringContaining('Down'),
  ]);
});
