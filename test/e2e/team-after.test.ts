import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { receiptOf } from '@muster/budget';
import { MusterError } from '@muster/events';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Script, Turn } from '../models/scripted-model.ts';
import { APPROVE, hang, lastText, read, say, verdict, write } from '../support/scripts.ts';
import { cast, proposal, role } from '../support/teams.ts';
import { MAIN, openProject } from './local.ts';
import { openTeam } from './team-world.ts';
import { openWorld } from './world.ts';

const BROKEN: Turn = { status: 400, error: 'The provider said no.' };
const REVIEWED = { settings: 'review: true' };
const files = { 'check.sh': 'test -f ant.txt\n' };

/** Meets `trouble` on its first try, and writes its file on any other. */
function atSecondTry(name: string, trouble: Script): (Turn | Script)[] {
  let tries = 0;
  return [(request) => (++tries === 1 ? trouble(request) : write(`${name}.txt`, name)), say('Written.')];
}

test('a reviewed team that was stopped is continued, and reviewed afresh after each retry', async () => {
  const team = await openTeam(
    {
      planner: [proposal([role('ant'), role('b', { after: ['ant'] }), role('c', { after: ['b'] })])],
      b: atSecondTry('b', hang),
      c: atSecondTry('c', () => BROKEN),
    },
    REVIEWED,
  );
  team.accept();
  await vi.waitUntil(() => team.requestsOf('b').length === 1, 30_000);
  team.issue.comment('/muster stop');
  await team.result(team.issue);
  team.issue.comment('/muster continue');
  expect((await team.result(team.issue, 2)).body).toMatch(/did part of the job.*❌ \*\*c.*approved/s);
  team.issue.comment('/muster continue');
  expect((await team.result(team.issue, 3)).body).toMatch(/has a proved change.*3 files changed.*approved/s);
  expect(team.requestsOf('ant')).toHaveLength(2);
  expect(lastText(team.requestsOf('reviewer').at(-1)!)).toContain('added c.txt');
});

test.each([
  ['mended', 'ant, mended\n', []],
  ['kept', 'still wrong\n', ['the reviewer objects']],
])('objections to the merged change go to an agent once, and are %s', async (_, mended, doubts) => {
  const reviewer: Script = (request) => {
    const isOfTeam = /#### ant/.test(lastText(request)) && !/## The reviewer’s/.test(lastText(request));
    const objects = isOfTeam && !lastText(request).includes('+ant, mended');
    return objects ? verdict({ verdict: 'approved', objections: ['ant.txt is wrong.'] }) : APPROVE;
  };
  const team = await openTeam(
    {
      planner: [proposal([role('ant'), role('b')])],
      mender: [read('ant.txt'), write('ant.txt', mended), say('Reworded it.')],
      reviewer: [reviewer],
    },
    REVIEWED,
  );
  team.accept();
  expect((await team.result(team.issue)).body).toMatch(/has a proved change.*Reworded it.*2 files changed/s);
  expect(team.requestsOf('mender')).toHaveLength(3);
  expect(lastText(team.requestsOf('mender')[0]!)).toContain('ant.txt is wrong.');
  expect(team.repository.file('ant.txt', `muster/team/${team.id}`)).toBe(mended);
  expect(receiptOf(await team.tree()).doubts).toEqual(doubts);
});

test.each([
  ['sh check.sh', 'fails', 'neutral'],
  ['true', 'passes', 'success'],
])('a team that changes nothing still runs %j', async (command, outcome, conclusion) => {
  const team = await openTeam({
    planner: [proposal([role('ant', { tools: ['read'] })], command)],
    ant: [say('All is well.')],
  });
  team.accept();
  expect((await team.result(team.issue)).body).toContain(
    `Nothing was changed, and \`${command}\` ${outcome}.`,
  );
  expect(team.repository.botChecks()[0]!.conclusion).toBe(conclusion);
});

test('a retry after Keep neither moves nor deletes what was kept', async () => {
  const team = await openTeam({
    planner: [proposal([role('ant'), role('b')])],
    b: atSecondTry('b', () => BROKEN),
  });
  team.accept();
  (await team.result(team.issue)).tick('Keep');
  await team.said(team.issue, '**Kept**');
  const kept = team.repository.branches();
  team.issue.comment('/muster retry b');
  (await team.result(team.issue, 2)).tick('Discard');
  await team.said(team.issue, '**Discarded**');
  expect(team.repository.branches()).toEqual(kept);
  expect(team.repository.paths(`muster/team/${team.id}`)).not.toContain('b.txt');
});

test('a parent that meets an error ends with it, after its children and with their reports', async () => {
  const stuck = Promise.withResolvers<void>();
  const team = await openTeam({
    planner: [proposal([role('ant'), role('b')])],
    ant: [write('ant.txt', 'ant\n'), () => stuck.promise.then(() => say('Report of ant.'))],
    b: [hang],
  });
  team.accept();
  await vi.waitUntil(() => team.requestsOf('b').length + team.requestsOf('ant').length === 3, 30_000);
  vi.spyOn(team.bot().host, 'open').mockRejectedValueOnce(new MusterError('The mirror is unreadable.'));
  stuck.resolve();
  expect((await team.result(team.issue)).body).toMatch(/The mirror is unreadable\..*Report of ant\./s);
  expect((await team.tree()).state.result).toMatchObject({ status: 'failed', reason: 'error' });
});

test.each([false, true])('a team works on a pull request’s head (fork: %s)', async (fork) => {
  const planner = [proposal([role('ant'), role('b')], 'sh theirs.sh')];
  const world = await openWorld(cast({ planner }), { settings: 'review: false' });
  const pull = world.repository.openPullRequest({ files: { 'theirs.sh': files['check.sh'] }, fork });
  pull.comment('/team Write the files.');
  (await world.said(pull, 'Proposed team')).tick('Accept');
  const result = await world.result(pull);
  expect(result.body).toMatch(/has a proved change.*2 files changed/s);
  if (!fork) result.tick('Apply');
  await world.said(pull, fork ? 'muster apply' : '**Applied**');
  expect(world.repository.branches().filter((name) => name.startsWith('muster/'))).toEqual([]);
});

test('in a terminal, --retry runs one specialist again and --resume all that are left', async () => {
  const script = cast({
    planner: [proposal([role('ant'), role('b')])],
    ant: atSecondTry('ant', () => BROKEN),
    b: atSecondTry('b', () => BROKEN),
  });
  const project = await openProject(script, { files });
  const idIn = ({ stdout }: { stdout: string }) => /muster team --resume (\w+)/.exec(stdout)![1]!;

  const first = await project.cli(['team', 'Write the files.'], 'accept\n');
  const second = await project.cli(['team', '--resume', idIn(first), '--retry', 'ant']);
  expect(second).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('did part of the job') });
  const third = await project.cli(['team', '--resume', idIn(second)]);
  expect(third).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('has a proved change') });
});

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux')(
  'at a prompt, a bad answer is asked again, and Apply is offered',
  async () => {
    const project = await openProject(cast({ planner: [proposal([role('ant'), role('b')])] }), { files });
    const command = `stty cols 120 rows 50; exec '${process.execPath}' '${MAIN}' team --no-review Write.`;
    const terminal = spawn('script', ['-qec', command, '/dev/null'], {
      cwd: project.directory,
      env: project.env,
    });
    onTestFinished(() => void terminal.kill());
    const closed = once(terminal, 'close');
    let screen = '';
    terminal.stdout.setEncoding('utf8').on('data', (text: string) => (screen += text));

    for (const [prompt, answer] of [
      [/Proposed team.*Your answer/s, 'yes'],
      [/is not an answer.*Your answer/s, 'limit ant 9'],
      [/never raised.*Your answer/s, 'remove b'],
      [/revision 2.*Your answer/s, 'accept'],
      [/has a proved change.*What should become/s, ''],
    ] as const) {
      await expect.poll(() => screen, { timeout: 60_000 }).toMatch(prompt);
      terminal.stdin.write(`${answer}\r`);
    }
    expect(await closed).toEqual([0, null]);
    expect(project.git('status', '--short')).toBe('?? ant.txt');
  },
);
