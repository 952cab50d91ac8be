import { receiptOf } from '@muster/budget';
import { totalCost } from '@muster/events';
import { expect, test } from 'vitest';
import type { Script, Turn } from '../models/scripted-model.ts';
import { call, hang, lastText, read, say, write } from '../support/scripts.ts';
import { shownBy } from '../support/team-cards.ts';
import { cast, proposal, role, speaker } from '../support/teams.ts';
import { openProject } from './local.ts';
import { openTeam } from './team-world.ts';

const listing = (name: string) => [
  call('glob', { pattern: '*.txt' }),
  write(`${name}.txt`, `${name}\n`),
  say(`Report of ${name}.`),
];
const tools = ['glob', 'write'];
const BROKEN: Turn = { status: 400, error: 'The provider said no.' };

function gate() {
  const { promise, resolve } = Promise.withResolvers<void>();
  return {
    open: resolve,
    before:
      (turn: Turn): Script =>
      () =>
        promise.then(() => turn),
  };
}

test('specialists work in order and apart, on their own branches, and are merged, proved, reviewed and billed as one', async () => {
  const slow = gate();
  const team = await openTeam(
    {
      planner: [
        proposal([
          role('ant'),
          role('slow', { model: 'default' }),
          role('queued'),
          role('b', { after: ['ant'], tools }),
          role('last', { after: ['b', 'slow'], tools }),
        ]),
      ],
      slow: [slow.before(write('slow.txt', 'slow\n')), say('Report of slow.')],
      b: listing('b'),
      last: listing('last'),
      queued: [
        write('.github/workflows/ci.yml', 'on: push\n'),
        write('queued.txt', 'queued\n'),
        say('Report of queued.'),
      ],
    },
    { settings: 'parallel: 2' },
  );
  const { repository, issue, id } = team;
  team.accept();

  // One specialist that takes its time holds up nobody who does not need it.
  const status = await team.said(issue, '3 of 5 specialists done');
  expect(status.body).toMatch(/⏳ \*\*slow\*\*.*\*\*last\*\* \| waits for slow/s);
  slow.open();
  expect((await team.result(issue)).id).toBe(status.id);
  expect(issue.botComments()).toHaveLength(2);

  const tree = await team.tree();
  const stateOf = (name: string) => tree.children.find(({ state }) => state.spec.agent.name === name)!.state;
  expect(stateOf('queued').queuedAt).toBeGreaterThanOrEqual(stateOf('ant').updatedAt);
  const [task, files] = team.requestsOf('b');
  expect(lastText(task!)).toMatch(/Write the files\..*Report of ant\..*Write b\.txt\./s);
  expect(lastText(task!)).not.toMatch(/slow|queued|last/);
  expect(lastText(files!).match(/\w+\.txt/g)).toEqual(['ant.txt']);
  expect(lastText(team.requestsOf('last')[1]!).match(/\w+\.txt/g)).toEqual(['ant.txt', 'b.txt', 'slow.txt']);

  const added = (branch: string) =>
    repository.paths(`muster/team/${branch}`).filter((path) => /txt$|ci.yml/.test(path));
  expect(added(`${id}-b`)).toEqual(['ant.txt', 'b.txt']);
  expect(added(`${id}-queued`)).toEqual(['queued.txt']);
  expect(added(id)).toEqual(['ant.txt', 'b.txt', 'last.txt', 'queued.txt', 'slow.txt']);
  expect(status.body).toMatch(
    /Proof:\*\* The team’s <code>sh check.sh<\/code> fails on.*Held back.*reviewed by .*approved/s,
  );

  const { rows, costMicros, ceilingMicros } = receiptOf(tree);
  const own = rows.filter(({ depth }) => depth === 0);
  expect(own.map(({ agent }) => agent)).toEqual([
    'planner',
    'ant',
    'slow',
    'queued',
    'b',
    'last',
    'reviewer',
  ]);
  expect(own[1]!.models).not.toEqual(own[2]!.models);
  expect(own[1]!.costMicros).toBeLessThan(own[2]!.costMicros);
  expect(rows.reduce((sum, row) => sum + row.costMicros, 0)).toBe(costMicros);
  expect(ceilingMicros).toBe(shownBy(team.card.history()[0]!).total);
  expect(repository.botChecks().map(({ name }) => name)).toEqual(['Muster / team']);

  status.tick('Apply');
  await team.said(issue, '**Applied**');
  expect(repository.pullRequests()).toHaveLength(1);
  expect(repository.branches()).toEqual(['main', `muster/team/${id}`]);
});

test('a failure skips its dependants, spares the rest, and is retried alone onto the same receipt', async () => {
  let isDown = true;
  const team = await openTeam({
    planner: [proposal([role('ant'), role('b'), role('c', { after: ['b'] })])],
    b: [() => (isDown ? BROKEN : write('b.txt', 'b\n')), say('Report of b.')],
  });
  const { issue, repository, id } = team;
  team.accept();
  const first = await team.result(issue);
  expect(first.body).toMatch(
    /did part of the job.*c did not run.*✅ \*\*ant.*❌ \*\*b.*skipped, as it needs b.*\*\*Apply\*\*/s,
  );
  expect(repository.botChecks()[0]!.conclusion).toBe('neutral');

  issue.comment('/muster retry ant');
  await team.said(issue, 'Those that failed: b');
  isDown = false;
  first.tick('Retry b');
  const second = await team.result(issue, 2);
  expect(second.body).toContain('has a proved change');
  expect(team.requestsOf('ant')).toHaveLength(2);
  expect(repository.paths(`muster/team/${id}`)).toEqual(
    expect.arrayContaining(['ant.txt', 'b.txt', 'c.txt']),
  );
  expect(first.body).not.toContain('- [ ]');

  const [retried] = await team.runs();
  const tree = await team.bot().lifecycle.tree(retried!.id);
  expect(receiptOf(tree)).toMatchObject({
    doubts: [],
    rows: ['planner', 'ant', 'b', 'b', 'c'].map((agent) => ({ agent })),
  });
  const account = { id: `run:${retried!.id}`, label: '', ceiling: tree.state.spec.ceiling };
  expect(await team.bot().engine.store.ledger().balances([account])).toMatchObject([
    { committed: totalCost(tree) },
  ]);
});

test('a specialist can be retried while others work, and a stop keeps what was finished', async () => {
  let tries = 0;
  const team = await openTeam({
    planner: [proposal([role('ant'), role('stuck')])],
    ant: [() => (++tries === 1 ? BROKEN : write('ant.txt', 'ant\n')), say('Report of ant.')],
    stuck: [hang],
  });
  team.accept();
  await team.said(team.issue, '`/muster retry ant`');
  team.issue.comment('/muster retry ant');
  await team.said(team.issue, '1 of 2 specialists done');
  team.issue.comment('/muster stop');
  expect((await team.result(team.issue)).body).toMatch(
    /was stopped.*Report of ant.*No proof.*\*\*Apply\*\*/s,
  );
  expect(team.repository.file('ant.txt', `muster/team/${team.id}`)).toBe('ant\n');
  expect(await team.runs()).toHaveLength(1);
});

const CLASH = {
  planner: [
    proposal([
      role('ant'),
      role('b'),
      role('c', { after: ['ant', 'b'] }),
      role('d', { after: ['ant', 'b'] }),
    ]),
  ],
  b: [write('ant.txt', 'b\n'), say('Report of b.')],
};

test('a conflict goes to an agent once, however many roles need both sides', async () => {
  const team = await openTeam({
    ...CLASH,
    resolver: [read('ant.txt'), write('ant.txt', 'ant and b\n'), say('Kept both.')],
  });
  team.accept();
  expect((await team.result(team.issue)).body).toMatch(
    /has a proved change.*an agent resolved the conflict/s,
  );
  expect(team.requestsOf('resolver')).toHaveLength(3);
  expect(lastText(team.requestsOf('resolver')[1]!)).toContain('<<<<<<<');
  const file = (path: string) => team.repository.file(path, `muster/team/${team.id}`);
  expect(['ant.txt', 'c.txt', 'd.txt'].map(file)).toEqual(['ant and b\n', 'c\n', 'd\n']);
});

test('a conflict that the agent only says it resolved is shown, and no marker is published', async () => {
  const team = await openTeam({ ...CLASH, resolver: [write('other.txt', 'x\n'), say('All resolved.')] });
  team.accept();
  const { body } = await team.result(team.issue);
  expect(body).toContain(
    'The change of b is left out: it conflicts with the others in ant.txt. So c and d did not run.',
  );
  expect(team.requestsOf('resolver')).toHaveLength(2);
  expect(team.repository.file('ant.txt', `muster/team/${team.id}`)).toBe('ant\n');
  expect(team.repository.file('ant.txt', `muster/team/${team.id}-b`)).toBe('b\n');
});

test('a lowered limit holds, and retries stop at the accepted total', async () => {
  const spend: Script = ({ maxOutputTokens, turn }) => ({
    ...write('ant.txt', `${turn}\n`),
    usage: { output: maxOutputTokens },
  });
  const team = await openTeam(
    { planner: [proposal([role('ant')])], ant: [spend] },
    { command: '/team --budget 1 Write.' },
  );
  team.issue.comment('/muster limit ant 0.10');
  await team.shows('lowered ant');
  const { total } = shownBy(team.card.body);
  team.accept();
  await team.result(team.issue);
  expect(totalCost((await team.tree()).children[1]!)).toBeLessThanOrEqual(100_000);
  for (const nth of [2, 3, 4]) {
    team.issue.comment('/muster retry ant');
    await team.result(team.issue, nth);
  }
  const spent = totalCost(await team.bot().lifecycle.tree((await team.runs())[0]!.id));
  expect(spent).toBeGreaterThan(total * 0.75);
  expect(spent).toBeLessThanOrEqual(total);
});

test('a command that passes before and after proves nothing', async () => {
  const team = await openTeam({ planner: [proposal([role('ant')], 'true')] });
  team.accept();
  expect((await team.result(team.issue)).body).toContain(
    '**No proof:** `true` passes without the change too.',
  );
  expect(team.repository.botChecks()[0]!.conclusion).toBe('neutral');
});

test('muster team takes the same commands in a terminal, and runs nothing without an accept', async () => {
  const script = cast({ planner: [proposal([role('ant'), role('b'), role('c')])] });
  const project = await openProject(script, { files: { 'check.sh': 'test -f ant.txt\n' } });

  const left = await project.cli(
    ['team', '--no-review', 'Write', 'the', 'files.'],
    'remove c\nlimit ant 9\naccept\n',
  );
  expect(left).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('never raised') });
  expect(project.model.requests.map(speaker)).toEqual(['planner']);

  const id = /--resume (\w+)/.exec(left.stdout)![1]!;
  const { stdout, exitCode } = await project.cli(
    ['team', '--resume', id],
    '/muster limit ant 0.25\r\naccept\r\n',
  );
  expect(stdout).toMatch(/2 specialists.*lowered ant to \$0.25.*Team has a proved change.*planner/s);
  expect(exitCode).toBe(0);

  await project.cli(['keep', id]);
  expect(project.git('branch', '--list', 'muster/*', '--format=%(refname:short)').split('\n')).toEqual(
    ['', '-ant', '-b'].map((suffix) => `muster/team/${id}${suffix}`),
  );
  await project.cli(['apply', id]);
  expect([project.file('ant.txt'), project.file('b.txt')]).toEqual(['ant\n', 'b\n']);
});
