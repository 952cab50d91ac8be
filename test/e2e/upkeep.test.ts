import { execFileSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openMuster } from '@muster/engine';
import { DAY_MS } from '@muster/events';
import { openMemory } from '@muster/lifecycle';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Script } from '../models/scripted-model.ts';
import { bash, call, hang, lastText, read, say, write } from '../support/scripts.ts';
import { PIXEL, startSite } from '../support/web-site.ts';
import { openProject } from './local.ts';
import { eventually, heldTurn, openOperatedWorld, READ_CART } from './operator.ts';
import { picturesIn } from './pictures.ts';

const SOURCE = 'const onlyInTheRepository = "a line of source that is long enough to be worth removing";';
const files = { 'private.js': `${SOURCE}\n` };
const NOTE_PATCH = 'A note that only the change holds.';
const READ_AND_WRITE = [read('private.js'), write('note.txt', NOTE_PATCH), say('Wrote the note.')];

describe('leaving a repository', () => {
  it.each(['uninstall', 'deselect'] as const)(
    'after %s stops its runs and removes its code',
    async (removal) => {
      const turns: Script = (request) =>
        lastText(request).includes('never end') ? hang(request) : READ_AND_WRITE[request.turn]!;
      const world = await openOperatedWorld([turns], { files });
      const { repository, bot, model, mirrors, databaseHolds } = world;
      await openMemory(world.store(), `github-${repository.id}`).remember('Use tabs.', 'maintainer');
      await world.result(repository.openIssue({ body: '/writer write a note' }));
      repository.openIssue({ body: '/writer never end' });
      await eventually(() => model.requests.length > READ_AND_WRITE.length);
      expect([mirrors().length, databaseHolds('onlyInTheRepository')]).toEqual([1, true]);

      repository[removal]();
      await eventually(async () => (await bot().books.departures.get(String(repository.id)))?.isCleared);
      expect(mirrors()).toEqual([]);
      expect([databaseHolds('onlyInTheRepository'), databaseHolds(NOTE_PATCH)]).toEqual([false, false]);

      const [stopped, finished] = await Promise.all(
        (await world.runs()).map(({ id }) => bot().lifecycle.find(id)),
      );
      expect(stopped!.result).toMatchObject({
        status: 'cancelled',
        detail: expect.stringContaining('removal'),
      });
      expect(finished).toMatchObject({ steps: 3, result: { report: 'Wrote the note.' } });
      expect(finished!.result!.change).toBeUndefined();
      expect(finished!.charges).toHaveLength(3);
      expect(await openMemory(world.store(), `github-${repository.id}`).notes()).toHaveLength(1);
    },
  );

  it('for a suspension keeps the change, and posts it when that is lifted', async () => {
    const world = await openOperatedWorld([...READ_AND_WRITE.slice(0, 2), hang], { files });
    const { repository, bot, model, mirrors, databaseHolds } = world;
    const issue = repository.openIssue({ body: '/writer write a note' });
    await eventually(() => model.requests.length === 3);

    repository.suspend();
    await eventually(async () => (await bot().books.departures.get(String(repository.id)))?.isCleared);
    expect([mirrors(), databaseHolds('onlyInTheRepository')]).toEqual([[], false]);

    repository.suspend(false);
    expect((await world.result(issue)).body).toContain('stopped by the App’s suspension');
    expect(repository.file('note.txt', world.runBranches()[0])).toBe(NOTE_PATCH);
  });

  it('is not brought about by a suspension’s webhook that comes after its lifting', async () => {
    const report = heldTurn(say('Finished.'));
    const { github, repository, result } = await openOperatedWorld([report.script]);
    const issue = repository.openIssue({ body: '/writer look' });
    await report.reached;
    const held = github.faults.holdDeliveries(/^installation/);
    repository.suspend();
    repository.suspend(false);
    held.release('reversed');
    await github.until(() => github.requests.some(({ path }) => path === '/installation/repositories'));
    report.release();
    expect((await result(issue)).body).toContain('Finished.');
  });
});

it('each worker clears its own disk of departed repositories, dead workspaces and old mirrors', async () => {
  const { bot, home, restart, mirrors } = await openOperatedWorld(READ_CART);
  const { workspaces } = bot().engine;
  const folderOf = async (key: string) => {
    const before = mirrors();
    await workspaces.mirror(key);
    return mirrors().find((folder) => !before.includes(folder))!;
  };
  const [, old, fresh] = [await folderOf('github-1'), await folderOf('github-2'), await folderOf('github-3')];
  await bot().books.departures.set('1', { reason: 'removed', isCleared: true });
  utimesSync(join(home, old, 'used'), 0, 0);
  const dead = join(home, fresh, 'slots', 'left-by-a-crash');
  mkdirSync(dead, { recursive: true });

  await restart();
  await eventually(() => mirrors().length === 1 && !existsSync(dead));
  expect(globSync('mirrors/*', { cwd: home })).toEqual([fresh]);
});

it('a terminal clears its home of what has gone unused, once a day', async () => {
  const project = await openProject(() => say('Done.'));
  await project.run({ agent: 'explorer' });
  const old = join(project.home, 'mirrors', 'of-a-deleted-clone');
  mkdirSync(old);
  writeFileSync(join(old, 'used'), '');
  utimesSync(join(old, 'used'), 0, 0);
  const open = async () => (await openMuster({ directory: project.directory, env: project.env })).close();
  await open();
  expect(existsSync(old)).toBe(true);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY_MS, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await open();
  expect([existsSync(old), globSync('mirrors/*', { cwd: project.home }).length]).toEqual([false, 1]);
});

it('the pictures of a change expire with its branch, unless it was taken', async () => {
  const images = await startSite({
    '/v1/images/generations': { data: [{ b64_json: PIXEL }], usage: { input_tokens: 1, output_tokens: 1 } },
  });
  const world = await openOperatedWorld(
    [call('image_generate', { path: 'sun.png', prompt: 'Sun' }), say('Drawn.')],
    {
      files: { '.github/agents/painter.md': '---\ntools: image_generate, write\n---\nPaint.' },
      settings: 'retention: 1ms',
      env: { OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: `${images.url}/v1` },
    },
  );
  const { repository } = world;
  const issue = repository.openIssue({ body: '/painter draw' });
  const kept = await world.result(issue);
  kept.tick('Keep');
  await world.said(issue, '**Kept**');
  issue.comment('/painter --fresh draw');
  const left = await world.result(issue, 2);
  const { id, thread } = (await world.runs())[1]!;

  await world.hurry('trim', thread);
  await world.said(issue, 'pictures of this change have expired');
  const refs = execFileSync('git', ['for-each-ref', '--format=%(refname)', 'refs/muster'], {
    cwd: repository.gitDirectory,
  });
  expect(refs.toString()).toBe(`refs/muster/pictures/${id}\n`);
  expect([kept, left].map(({ body }) => picturesIn(body, repository).length)).toEqual([1, 0]);
});

describe('step detail', () => {
  const outputsOf = async (world: Awaited<ReturnType<typeof openOperatedWorld>>, id: string) =>
    (await world.bot().lifecycle.find(id))!.calls.map(({ result }) => result!.output).join();

  it('past its retention goes, with old branches, while Apply, Keep and follow-ups still work', async () => {
    const turns: Script = (request) => {
      if (lastText(request).includes('go on')) return say('Went on.');
      return (
        request.messages[0]!.text.includes('only read')
          ? [read('private.js'), say('Read it.')]
          : READ_AND_WRITE
      )[request.turn]!;
    };
    const world = await openOperatedWorld([turns], { files, settings: 'retention: 1ms' });
    const { repository, result, said, runBranches, model } = world;
    const issue = repository.openIssue({ body: '/writer write a note' });
    const undecided = await result(issue);
    issue.comment('/explorer only read');
    await result(issue, 2);
    const [reader, writer] = await world.runs();

    await world.hurry('trim', reader!.thread);
    await eventually(() => runBranches().length === 0 && !undecided.body.includes('muster/writer'));
    expect(await outputsOf(world, reader!.id)).not.toContain(SOURCE);
    expect(await outputsOf(world, writer!.id)).toContain(SOURCE);

    issue.comment('/explorer go on');
    await result(issue, 3);
    expect(JSON.stringify(model.requests.at(-1)!.messages)).toContain('Read it.');
    undecided.tick('Keep');
    await said(issue, '**Kept**');
    expect((await world.bot().lifecycle.trim(reader!.thread)).expired).toHaveLength(3);
    issue.comment('/muster apply');
    await said(issue, '**Applied**');
    expect(repository.pullRequests()[0]!.file('note.txt')).toBe(NOTE_PATCH);
  });

  it('past 4 MB in a thread goes from the oldest runs first, and never from an agent’s latest', async () => {
    const world = await openOperatedWorld(READ_CART);
    const { repository, result, store } = world;
    const issue = repository.openIssue();
    for (const [index, agent] of ['explorer', 'writer', 'writer', 'writer'].entries()) {
      issue.comment(`/${agent} --fresh read`);
      await result(issue, index + 1);
    }
    const runs = (await world.runs()).toReversed();
    const output = 'x'.repeat(1_500_000);
    for (const { id } of runs) {
      const finished = (await store().runs.events(id)).filter((event) => event.type === 'tool_finished');
      await store().runs.rewrite(finished.map((event) => ({ ...event, output })));
    }

    const { nextMs } = await world.bot().lifecycle.trim(runs[0]!.thread);
    const isWhole = await Promise.all(runs.map(async ({ id }) => (await outputsOf(world, id)) === output));
    expect(isWhole).toEqual([true, false, true, true]);
    expect(nextMs).toBeGreaterThan(29 * DAY_MS);
  });
});

it('old deliveries, replies and settled reservations are deleted, and a run’s records stay', async () => {
  const { repository, result, said, settled, bot, hurry, store, runs } = await openOperatedWorld(READ_CART);
  const issue = repository.openIssue({ body: '/writer read' });
  await result(issue);
  issue.comment('/muster help');
  await said(issue, '/muster status');
  await settled();
  const { books } = bot();
  await eventually(async () => (await books.comments.list('')).every(({ value }) => value.posted));
  expect(await books.deliveries.prune(DAY_MS)).toEqual([]);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 46 * DAY_MS, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await hurry('prune', 'records');
  await eventually(async () => (await books.comments.list('')).length === 1);
  expect([await books.deliveries.list(''), await books.replies.list('')]).toEqual([[], []]);

  const [run] = await runs();
  expect(await books.comments.get(`run/${run!.id}`)).toBeDefined();
  const [balance] = await store()
    .ledger()
    .balances([{ id: `run:${run!.id}`, label: '', ceiling: 0 }]);
  expect(balance!.committed).toBeGreaterThan(0);
});

it('the operator’s sandbox limits reach an agent’s commands', async () => {
  const { repository, result, model } = await openOperatedWorld([bash('yes'), say('Done.')], {
    operator: 'sandbox:\n  output: 2 MB\n',
    settings: 'setup: false',
  });
  await result(repository.openIssue({ body: '/test-runner print' }));
  expect(lastText(model.requests[1]!)).toContain('2 MiB');
});
