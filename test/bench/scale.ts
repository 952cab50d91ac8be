import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Script } from '../models/scripted-model.ts';
import { bash, call, edit, playing, read, say } from '../support/scripts.ts';
import { SHOP } from '../support/shop.ts';
import { cast, proposal, role } from '../support/teams.ts';
import { median, resultsIn, rounded, stepTimes } from './figures.ts';
import { MUSTER } from './harnesses.ts';
import { newCheckout, runInTerminal } from './programs.ts';
import { startServer } from './server.ts';

const ANSWER = say('Nothing fails.');
const QUESTION = '@debugger --fresh is anything failing?';

/** Each job at two sizes, most of them ten times apart. */
export async function measureScale(installed: string) {
  let script: Script;
  await using server = await startServer(installed, (request) => script(request));

  async function thread(comments: number) {
    script = playing([ANSWER]);
    const issue = server.createRepository(SHOP).openIssue();
    for (const index of range(comments))
      issue.comment(`It happens to me too, on order ${index}.`, { as: 'outsider' });
    await server.ask(issue, QUESTION);
    return { 'comments, to first request': (await server.ask(issue, QUESTION)).untilRequest(0) };
  }

  async function diff(files: number) {
    script = playing([ANSWER]);
    const pull = server.createRepository(SHOP).openPullRequest({ files: sourceFiles(files) });
    await server.ask(pull, QUESTION);
    await server.pushTo(pull);
    return { 'changed files, to first request': (await server.ask(pull, QUESTION)).untilRequest(0) };
  }

  async function agents(count: number) {
    script = playing([ANSWER]);
    const files = { ...SHOP, ...agentFiles(count) };
    const repository = server.createRepository(files);
    const issue = repository.openIssue();
    await server.ask(issue, QUESTION);
    await server.pushTo(repository);
    return {
      'agents, to first request': (await server.ask(issue, QUESTION)).untilRequest(0),
      'agents, `muster run` to first request': (
        await runInTerminal(installed, MUSTER, newCheckout(installed, files), script)
      ).startMs,
    };
  }

  async function steps(count: number) {
    const paths = Object.keys(sourceFiles(count));
    script = playing([...paths.slice(1).map(read), ANSWER]);
    const run = await server.ask(
      server.createRepository(sourceFiles(count)).openIssue(),
      '@debugger --budget 5 read it all',
    );
    assert.equal(run.requests.length, count + 1);
    return { 'steps, each of the last five': median(stepTimes(run.requests).slice(-6, -1)) };
  }

  async function workspace(files: number) {
    const check = 'test -f node_modules/part-1000/index.js';
    script = playing([
      bash(check),
      call('grep', { pattern: 'price7 ' }),
      edit('src/0/7.js', '= 7', '= 8'),
      ANSWER,
    ]);
    const setup = `setup: ["for n in $(seq 1000); do mkdir -p node_modules/part-$n && touch node_modules/part-$n/index.js; done"]`;
    const issue = server.createRepository({ ...sourceFiles(files), '.github/muster.yml': setup }).openIssue();
    await server.ask(issue, QUESTION);
    const runs = [];
    for (const _ of range(3)) runs.push(await server.ask(issue, QUESTION));
    for (const { requests } of runs)
      assert.match(resultsIn(requests.at(-2)!), /\[exit 0\].*price7 = 7.*Edited/s);
    return {
      'files, to first request': median(runs.map((run) => run.untilRequest(0))),
      'files, to first command’s result': median(runs.map((run) => run.untilRequest(1))),
      'files, grep step': median(runs.map(({ requests }) => stepTimes(requests)[1]!)),
      'files, edit step': median(runs.map(({ requests }) => stepTimes(requests)[2]!)),
    };
  }

  async function team(size: number) {
    const roster = range(size).map((index) => role(`writer-${index}`, { max_cost: 0.4 }));
    script = cast({ planner: [proposal(roster)] });
    const issue = server.createRepository({ 'check.sh': 'ls writer-*.txt' }).openIssue();
    issue.comment('/team write a file each');
    await server.github.until(() => issue.botComment('Proposed team'));
    // GitHub's times are whole seconds, and a yes counts only from the one after the card.
    await sleep(1000);
    return { 'specialists, accepted to result': (await server.ask(issue, '/muster accept')).wholeMs };
  }

  const jobs = [
    { job: thread, sizes: [500, 5000] },
    { job: diff, sizes: [3000, 30_000] },
    { job: agents, sizes: [100, 1000] },
    { job: steps, sizes: [10, 99] },
    { job: workspace, sizes: [2000, 20_000] },
    { job: team, sizes: [2, 8] },
  ];
  const rows: Record<string, Record<string, unknown>> = {};
  for (const { job, sizes } of jobs) {
    const [small, large]: Record<string, number>[] = [await job(sizes[0]!), await job(sizes[1]!)];
    for (const [name, ms] of Object.entries(small!))
      rows[name] = {
        sizes: sizes.join(' and '),
        'small, ms': rounded(ms),
        'large, ms': rounded(large![name]!),
      };
  }
  console.table(rows);
}

function range(count: number) {
  return Array.from({ length: count }, (_, index) => index);
}

function sourceFiles(count: number) {
  return Object.fromEntries(
    range(count).map((index) => [
      `src/${Math.floor(index / 100)}/${index}.js`,
      `export const price${index} = ${index};\n`,
    ]),
  );
}

function agentFiles(count: number) {
  const file = (index: number) =>
    `---\ndescription: Looks after part ${index}.\ntools: read, grep\n---\n\nYou look after part ${index}.\n`;
  return Object.fromEntries(range(count).map((index) => [`.github/agents/keeper-${index}.md`, file(index)]));
}
