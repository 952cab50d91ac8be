import { setTimeout as sleep } from 'node:timers/promises';
import { totalCost } from '@muster/events';
import { describe, expect, it } from 'vitest';
import { heldTurn } from '../e2e/operator.ts';
import { cast, isAbout, task, together, toolOutputs } from '../support/casts.ts';
import {
  APPROVE,
  bash,
  call,
  hang,
  isReview,
  lastText,
  playing,
  read,
  say,
  write,
} from '../support/scripts.ts';
import type { Cluster, Passing } from './cluster.ts';
import { openScene } from './scene.ts';
import { TILL } from './till.ts';

const WRITE_NOTE = [write('note', 'A note.\n'), say('Wrote the note.')];

/** Acts on the first request of this kind, and gives the server that made it. */
function atFirst(
  { intercept }: Pick<Cluster, 'intercept'>,
  kind: RegExp,
  act: (passing: Passing) => ReturnType<Passing['forward']>,
) {
  const { promise, resolve } = Promise.withResolvers<Passing['server']>();
  intercept((passing) => {
    if (!kind.test(passing.kind)) return passing.forward();
    intercept(({ forward }) => forward());
    const outcome = act(passing);
    resolve(passing.server);
    return outcome;
  });
  return promise;
}

describe.concurrent('a run that keeps killing its worker fails with a reason, and keeps its work', () => {
  it.for([
    ['in one model call', hang],
    ['in a command that it runs again and again', bash('sleep 600')],
  ] as const)('%s', async ([, deadly], context) => {
    const scene = await openScene(context, { database: 'SQLite', script: playing([WRITE_NOTE[0]!, deadly]) });
    let server = await scene.start();
    scene.issue.comment('@operator go');
    for (let deaths = 1; deaths <= 5; deaths += 1) {
      await (deadly === hang ? scene.modelCalls(deaths + 1) : scene.commandsStarted(deaths));
      await server.kill();
      server = await scene.start();
    }
    expect((await scene.result()).body).toMatch(/Its worker died 5 times.*1 file changed/s);
  });
});

describe.concurrent('after kill -9', () => {
  it.for([
    /POST \/issues\/n\/comments$|comments \(result/,
    /POST \/check-runs/,
    /POST \/git\/refs/,
    /POST \/pulls/,
  ])('a write that lands late is not doubled: %s', async (kind, context) => {
    const scene = await openScene(context, { database: 'SQLite', script: playing(WRITE_NOTE) });
    const { issue, repository } = scene;
    const landed = Promise.withResolvers<void>();
    const struck = atFirst(scene, kind, async ({ server, forward }) => {
      await Promise.all([server.kill(), sleep(9000)]);
      return forward().finally(landed.resolve);
    });
    await scene.start();
    issue.comment('@writer go');
    const restarted = struck.then(({ exited }) => exited).then(() => scene.start());
    const result = await scene.result();
    result.tick('Apply');
    await Promise.all([scene.said(issue, '**Applied**'), landed.promise, restarted]);

    const made = [issue.botComments(), repository.botChecks(), repository.pullRequests()];
    expect(made.map(({ length }) => length)).toEqual([1, 1, 1]);
    expect(scene.github.requests.filter(({ status }) => status === 422)).toEqual([]);
  });

  it('an approval that is handled again does not answer the next question', async (context) => {
    const script = playing([
      call('read', { path: '.env' }),
      call('read', { path: '.env.local' }),
      say('Read.'),
    ]);
    const scene = await openScene(context, { database: 'SQLite', script });
    const { issue, run } = scene;
    await scene.start();
    issue.comment('@writer go');
    await scene.said(issue, 'needs approval');

    // A comment counts as handled only once its 👀 has been answered.
    const struck = atFirst(scene, /reactions/, async ({ server }) => {
      await scene.until(async () => (await run())?.questions.length === 2);
      await server.kill();
      return undefined;
    });
    issue.comment('/muster approve');
    await (
      await struck
    ).exited;
    await scene.start();
    await scene.idle();
    expect((await run())?.questions.map(({ answer }) => answer?.approved)).toEqual([true, undefined]);
  });
});

it.concurrent('SIGTERM hands a child back as no crash, and its result reaches its parent after a restart', async (context) => {
  const report = heldTurn(say('Wrote the note.'));
  const script = cast({
    'share it out': [together(task('writer', 'Write a note.')), say('It is written.')],
    'Write a note.': [write('note', 'A note.\n'), report.script],
  });
  const scene = await openScene(context, { database: 'SQLite', script });
  const server = await scene.start();
  scene.issue.comment('@lead share it out');
  await report.reached;
  expect(await server.terminate()).toBe(0);
  expect((await scene.trees())[0]!.children[0]!.state).toMatchObject({ status: 'queued', crashes: 0 });

  report.release();
  await scene.start();
  expect((await scene.result()).body).toContain('1 file changed');
  const parents = scene.model.requests.filter(isAbout('share it out'));
  expect(parents.map(toolOutputs)).toEqual([[], [expect.stringMatching(/^Wrote the note\./)]]);
});

it.concurrent('a steer, an approval and a stop reach a run from a worker that does not hold it', async (context) => {
  const first = heldTurn(read('rate'));
  const script = playing([first.script, call('read', { path: '.env' }), hang]);
  const scene = await openScene(context, { database: 'PostgreSQL', script });
  const { issue, run, until } = scene;
  const [, holder] = await Promise.all([scene.start('web'), scene.start('worker')]);
  issue.comment('@writer look');
  await first.reached;
  const other = await scene.start('worker');

  /** With its holder paused for a moment, only the other worker can take the comment. */
  async function tell(paused: typeof holder, comment: string, isHeard: () => Promise<unknown>) {
    paused.pause();
    issue.comment(comment);
    await until(isHeard);
    paused.resume();
  }

  await tell(holder, '@writer mind the rate', async () => (await run())?.steers.length);
  first.release();
  await scene.said(issue, 'needs approval');
  expect(lastText(scene.model.requests.at(-1)!)).toContain('mind the rate');

  await holder.terminate();
  issue.comment('/muster approve');
  await until(() => scene.model.requests.some(({ turn }) => turn === 2));
  await scene.start('worker');
  await tell(other, '/muster stop', async () => (await run())?.stoppedBy);
  expect((await scene.result()).body).toContain('stopped by maintainer');
  expect((await run())?.questions.map(({ answer }) => answer?.approved)).toEqual([true]);
});

describe.concurrent('on PostgreSQL', () => {
  it('a paused worker’s run moves to another, and it spends nothing when it wakes', async (context) => {
    const first = heldTurn(WRITE_NOTE[0]!);
    const scene = await openScene(context, {
      database: 'PostgreSQL',
      script: playing([first.script, WRITE_NOTE[1]!]),
    });
    const [, sleeper] = await Promise.all([scene.start('web'), scene.start('worker')]);
    scene.issue.comment('@writer go');
    await first.reached;
    await scene.start('worker');
    sleeper.pause();
    const pausedAt = performance.now();
    first.release();
    await scene.modelCalls(2);
    console.log(
      `A silent worker's run moved to another in ${Math.round((performance.now() - pausedAt) / 1000)} s.`,
    );
    await scene.result();
    await scene.idle();

    const before = await scene.trees();
    const sent = await wake(scene, sleeper);
    expect(sent.filter((kind) => kind.startsWith('model'))).toEqual([]);
    expect(await scene.trees()).toEqual(before);
    const [balance] = await scene.store
      .ledger()
      .balances([{ id: `run:${before[0]!.state.id}`, label: '', ceiling: 0 }]);
    expect(balance!.committed).toBe(totalCost(before[0]!));
  });

  it.for([
    ['a result', /POST \/git\/trees/],
    ['Apply', /GET \/pulls$/],
  ] as const)(
    'a worker that was paused in the middle of %s writes nothing when it wakes',
    async ([, kind], context) => {
      const scene = await openScene(context, { database: 'PostgreSQL', script: playing(WRITE_NOTE) });
      const { issue, repository } = scene;
      const struck = atFirst(scene, kind, ({ server, forward }) => {
        server.pause();
        return forward();
      });
      await Promise.all([scene.start('web'), scene.start('worker'), scene.start('worker')]);
      issue.comment('@writer go');
      (await scene.result()).tick('Apply');
      await scene.said(issue, '**Applied**');
      await scene.idle();

      const sent = await wake(scene, await struck);
      expect(sent.filter((each) => !/^GET|access_tokens/.test(each))).toEqual([]);
      expect(repository.pullRequests()).toHaveLength(1);
      expect(issue.botComments().map(({ body }) => body)).toEqual([expect.stringContaining('**Applied**')]);
    },
  );

  it('a tick counts on a comment whose worker died before it could save the id', async (context) => {
    const scene = await openScene(context, { database: 'PostgreSQL', script: playing(WRITE_NOTE) });
    const { issue, github } = scene;
    // With no progress to edit, the result is a new comment.
    scene.intercept(async ({ server, kind, forward }) => {
      if (kind === 'POST /issues/n/comments') return { status: 422, json: { message: 'Not now.' } };
      const reply = await forward();
      if (kind !== 'POST /issues/n/comments (result)') return reply;
      await server.kill();
      return undefined;
    });
    await Promise.all([scene.start('web'), scene.start('worker'), scene.start('worker')]);
    issue.comment('@writer go');
    (await scene.result()).tick('Apply');
    await github.delivered();
    await scene.idle();
    expect(issue.botComments().map(({ body }) => body)).toEqual([expect.stringContaining('**Applied**')]);
  });

  it('a review that SIGTERM cuts off is finished by one worker, with one more call', async (context) => {
    const verdict = heldTurn(APPROVE);
    const scene = await openScene(context, {
      database: 'PostgreSQL',
      script: playing(WRITE_NOTE, verdict.script),
    });
    scene.repository.push({ '.github/muster.yml': 'review: true' });
    const [, leaver] = await Promise.all([scene.start('web'), scene.start('worker')]);
    scene.issue.comment('@writer go');
    await verdict.reached;
    await scene.start('worker');
    await leaver.terminate();
    await scene.until(async () => (await scene.run())?.status === 'waiting');
    verdict.release();
    expect((await scene.result()).body).toContain('(approved)');
    expect(scene.model.requests.filter(isReview)).toHaveLength(2);
  });

  it('a follow-up after a force-push finds its earlier work’s commit from a new machine', async (context) => {
    const script = playing([...WRITE_NOTE, call('read', { path: 'note' }), say('It is still here.')]);
    const scene = await openScene(context, { database: 'PostgreSQL', script });
    const pull = scene.repository.openPullRequest({ files: { draft: 'first' } });
    const [, first] = await Promise.all([scene.start('web'), scene.start('worker')]);
    pull.comment('@writer go');
    await scene.said(pull, '[receipt]');
    await first.terminate();

    pull.push({ draft: 'second' }, { force: true });
    pull.comment('@writer again');
    await scene.start('worker');
    const followUp = await scene.until(
      () => pull.botComments().filter(({ body }) => body.includes('[receipt]'))[1],
    );
    expect(followUp.body).toMatch(/It is still here.*1 file changed/s);
  });

  it('a busy repository takes turns with the others, and a control waits for no run', async (context) => {
    const first = heldTurn(say('Hello.'));
    const scene = await openScene(context, {
      database: 'PostgreSQL',
      script: first.script,
      operator: 'runs_at_once: 1',
    });
    const { repository, until, store } = scene;
    await Promise.all([scene.start('web'), scene.start('worker')]);
    const busy = Array.from({ length: 6 }, () => repository.openIssue({ body: '@greeter busy' }));
    await until(async () => (await store.runs.list({})).length === busy.length);
    await first.reached;
    const quiet = scene.github.createRepository({ files: TILL }).openIssue({ body: '@greeter quiet' });
    const unwanted = repository.openIssue({ body: '@greeter unwanted' });
    await until(async () => (await store.runs.list({})).length === busy.length + 2);
    unwanted.comment('/muster stop');
    await scene.said(unwanted, 'stopped by maintainer');

    first.release();
    await Promise.all([quiet, ...busy].map((issue) => scene.said(issue, 'Hello.')));
    expect(scene.model.requests.findIndex(({ messages }) => messages[0]!.text.endsWith('quiet'))).toBe(1);
  });
});

/** Gives all that a paused worker sends from waking until it has finished what it was doing. */
async function wake({ intercept }: Pick<Cluster, 'intercept'>, sleeper: Passing['server']) {
  const sent: string[] = [];
  intercept(({ server, kind, forward }) => {
    if (server === sleeper) sent.push(kind);
    return forward();
  });
  sleeper.resume();
  // Told to stop at once, it might never try.
  await sleep(3000);
  expect(await sleeper.terminate()).toBe(0);
  return sent;
}
