import { latestRevision, totalCost } from '@muster/events';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, lastText, read, say } from '../support/scripts.ts';
import { approvalIn, EDITS, PEOPLE, shownBy } from '../support/team-cards.ts';
import { cast, proposal, role, speaker } from '../support/teams.ts';
import { openTeam, proposeIn } from './team-world.ts';
import { openWorld } from './world.ts';

const CHAIN = proposal([role('ant'), role('b', { after: ['ant'] }), role('c', { after: ['b'] })]);

test('a card is edited by hand and by command, revised, and run only by a fresh 👍 from a writer', async () => {
  const revised = proposal([role('ant'), role('d')]);
  const team = await openTeam({ planner: [read('src/cart.js'), CHAIN, revised] });
  const { card, issue, github } = team;
  expect(card.body).toContain('**Done when:** <code>sh check.sh</code>');
  const { total } = shownBy(card.body);

  card.react('+1', { as: 'outsider' });
  card.react('+1', { as: 'muster[bot]' });
  const forged = issue.comment(card.body, { as: 'outsider' });
  forged.tick('Accept');
  forged.react('+1');
  await team.settled();
  await team.polled();
  expect(await team.accepted()).toBeUndefined();

  card.untick('b');
  await team.shows('maintainer removed b');
  expect(card.body).toMatch(/\*\*c\*\*.* · after ant —/);
  expect(shownBy(card.body).total).toBe(total - 500_000);

  card.edit(card.body.replace('$0.50 · after ant', () => '$0.90 · after ant'));
  await team.shows('never raised');
  expect(card.body).toContain('$0.50 · after ant');

  issue.comment('/muster limit c 0.20\n/muster edit ant Write it twice.');
  await team.shows('Write it twice.');
  expect(shownBy(card.body).total).toBe(total - 800_000);
  issue.comment('/muster limit c 3');
  await team.said(issue, 'that of c is $0.20');

  issue.comment('/muster revise Drop c for d.');
  await team.shows('The planner revised the team');
  expect(lastText(team.requestsOf('planner').at(-1)!)).toMatch(
    /Write it twice.*"max_cost":0.2.*Drop c for d/s,
  );

  // The removal is never delivered, and the 👍 follows it at once.
  const lost = github.faults.dropDelivery('issue_comment.edited');
  card.untick('d');
  team.later();
  card.react('+1');
  await team.shows('maintainer removed d');
  lost.stop();
  team.later();
  card.react('+1');
  await team.polled();
  expect(card.body).toContain('React again');
  expect(await team.accepted()).toBeUndefined();

  await team.restart();
  card.unreact('+1');
  card.react('+1');
  card.react('+1', { as: 'admin' });
  issue.comment('/muster accept', { as: 'admin' });
  await team.result(issue);
  expect(await team.accepted()).toEqual(['ant']);
  expect(team.model.requests.map(speaker).filter((name) => name !== 'planner')).toEqual(['ant', 'ant']);
  expect(await team.runs()).toHaveLength(1);
  expect(card.body).toMatch(/Accepted team.*Accepted\*\* by/s);
  expect(card.body).not.toContain('- [');
});

test('a typed accept or a tick does not run a card that has changed behind a late webhook', async () => {
  const team = await openTeam({ planner: [CHAIN] });
  const { card, issue, github } = team;
  const held = github.faults.holdDeliveries('issue_comment.edited');
  card.untick('c');
  team.later();
  issue.comment('/muster accept');
  await team.said(issue, 'Nothing has started');
  await team.shows('removed c');

  card.untick('b', { as: 'outsider' });
  await team.shows('An edit by outsider was undone');
  card.untick('b');
  card.tick('Accept');
  held.release('reversed');
  await team.shows('removed b');
  await team.settled();
  expect(await team.accepted()).toBeUndefined();

  team.later();
  issue.comment('/muster accept');
  await team.result(issue);
  expect(await team.accepted()).toEqual(['ant']);
});

test('👎, the box and the command cancel, a week expires, and a deleted card comes back', async () => {
  const world = await openWorld(cast({ planner: [CHAIN] }));
  const [thumbed, ticked, typed, left] = await Promise.all([
    proposeIn(world),
    proposeIn(world),
    proposeIn(world),
    proposeIn(world),
  ]);
  thumbed.card.react('+1', { as: 'admin' });
  thumbed.card.react('-1');
  ticked.card.tick('Cancel');
  typed.issue.comment('/muster cancel');
  for (const team of [thumbed, ticked, typed])
    await team.shows('**Cancelled** by <code>maintainer</code>. No specialist ran.');

  world.github.faults.dropDelivery('issue_comment.deleted');
  left.card.delete();
  const card = await world.said(left.issue, 'Proposed team');
  const { watched } = world.bot().books;
  await expect
    .poll(async () => (await watched.list('')).map(({ value }) => value.nodeId), { timeout: 30_000 })
    .toEqual([card.nodeId]);
  for (const { key, value } of await watched.list(''))
    await watched.set(key, { ...value, since: Date.now() - 7 * 86_400_000 - 1 });
  card.react('+1');
  await left.polled();
  await world.said(left.issue, '**Expired**');
  expect(new Set(world.model.requests.map(speaker))).toEqual(new Set(['planner']));
});

test('faults go back to the planner once, and a failed revision leaves the team as it was', async () => {
  const faulty = proposal([role('ant', { tools: ['deploy'], model: 'anthropic/no-such-model' })]);
  const team = await openTeam(
    { planner: [faulty, CHAIN, proposal([role('ant')], 'curl x')] },
    { settings: 'permissions:\n  bash:\n    "curl *": deny' },
  );
  expect(lastText(team.requestsOf('planner')[1]!)).toMatch(/cannot have deploy.*no-such-model/s);

  team.card.edit(team.card.body.replace('_edit the card and write it here_', 'Fewer.'));
  await team.shows('the revision failed');
  expect(team.card.body).toContain('is denied');
  expect(team.requestsOf('planner')).toHaveLength(4);
  const tree = await team.tree();
  expect(latestRevision(tree.state)!.roster.specialists).toHaveLength(3);
  expect(latestRevision(tree.state)!.roster.overhead).toBeGreaterThanOrEqual(500_000 + totalCost(tree));
});

test('a team that cannot be planned, or asks for too much, says why', async () => {
  const world = await openWorld(cast({ planner: [say('No idea.')] }));
  const issue = world.repository.openIssue();
  issue.comment('/team --budget 9 Do it.');
  await world.said(issue, 'over the team ceiling of $5.00');
  issue.comment('/team Do it.');
  expect((await world.result(issue)).body).toContain('had faults twice');
  expect(world.model.requests).toHaveLength(2);
});

test('an agent’s team is a run of its own that waits, keeps its rules, and shows what it would gain', async () => {
  const lead =
    '---\ntools: read, specialist_team\nagents: [explorer]\npermissions:\n  read:\n    "src/*": deny\n---\nYou lead.';
  const team = await openTeam(
    {
      other: [
        call('specialist_team', { objective: 'Write ant.' }),
        call('specialist_team', { objective: 'More.' }),
        say('Proposed.'),
      ],
      planner: [proposal([role('ant', { agent: 'debugger' })]), proposal([role('ant')])],
      ant: [read('src/cart.js'), say('Denied.')],
    },
    { command: '/lead Get it done.', files: { '.github/agents/lead.md': lead } },
  );
  await team.result(team.issue);
  expect(lastText(team.requestsOf('other').at(-1)!)).toContain('already proposed');
  expect(lastText(team.requestsOf('planner')[1]!)).toContain(
    'debugger is not an agent that this team may reuse',
  );
  expect(team.card.body).toContain('ant gets write, which lead does not have.');
  expect((await team.runs()).map(({ role: kind, status }) => `${kind} ${status}`)).toEqual([
    'team waiting',
    'agent completed',
  ]);

  team.accept();
  await team.result(team.issue, 2);
  expect(lastText(team.requestsOf('ant')[1]!)).toContain('Denied');
  expect(team.repository.botChecks().find(({ name }) => name.endsWith('team'))!.output.title).toContain(
    'no change was made',
  );
});

test('through the App, seeded storms of edits, reactions and lost webhooks run only what an approver saw', async () => {
  const greedy = [{ ...say('Done.'), usage: { output: 2000 } }];
  const world = await openWorld(cast({ planner: [CHAIN], ant: greedy, b: greedy, c: greedy }), {
    settings: 'review: false',
  });
  const { faults } = world.github;
  const moves = fc.tuple(
    fc.constantFrom(...PEOPLE),
    fc.integer({ min: -3, max: EDITS.length - 1 }),
    fc.constantFrom('ant', 'b', 'c'),
  );
  const stories = await fc.sample(fc.array(moves, { minLength: 6, maxLength: 6 }), { seed: 4, numRuns: 4 });
  const teams = await Promise.all(
    stories.map(async (story) => ({ ...(await proposeIn(world)), story, seen: new Map<string, object[]>() })),
  );
  faults.dropDelivery({ match: 'issue_comment.edited', rate: 0.4 });
  faults.repeatDelivery({ match: 'issue_comment.edited', rate: 0.4 });

  function play(
    { card, seen, later }: (typeof teams)[number],
    [by, move, name]: (typeof stories)[number][number],
  ) {
    const before = card.body;
    if (move >= 0) card.edit(EDITS[move]!(before, name), { as: by });
    else {
      if (move < -1) later();
      card.unreact('+1', { as: by });
      card.react('+1', { as: by });
    }
    if (move < 0 || (approvalIn(card.body) && !approvalIn(before)))
      seen.set(by, [...(seen.get(by) ?? []), shownBy(card.body)]);
  }

  for (const turn of [0, 2, 4]) {
    const held = faults.holdDeliveries('issue_comment.edited');
    for (const team of teams) for (const move of team.story.slice(turn, turn + 2)) play(team, move);
    held.release('shuffled');
    await teams[0]!.polled();
  }
  await world.settled();

  for (const team of teams) {
    while (!(await team.accepted())) {
      play(team, ['maintainer', -2, 'ant']);
      await team.polled();
    }
    await world.result(team.issue);
    const tree = await team.tree();
    const { roster } = latestRevision(tree.state)!;
    const ran = tree.children
      .filter(({ state }) => state.spec.role === 'specialist')
      .map(({ state: { spec } }, index) => {
        const { responsibility } = roster.specialists[index]!;
        expect(spec.task.endsWith(responsibility)).toBe(true);
        return { name: spec.agent.name, ceiling: spec.ceiling, responsibility };
      });
    const { by } = tree.state.team!.acceptance!;
    expect(by).not.toBe('outsider');
    expect(team.seen.get(by)).toContainEqual({ roles: ran, total: tree.state.spec.ceiling });
    expect(totalCost(tree)).toBeLessThanOrEqual(tree.state.spec.ceiling);
  }
});
