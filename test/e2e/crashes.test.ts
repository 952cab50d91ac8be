import { expect, test } from 'vitest';
import { openScene } from '../faults/scene.ts';
import { cast, isAbout, task, together, toolOutputs } from '../support/casts.ts';
import { skipPostgres } from '../support/postgres.ts';
import { bash, call, hang, lastText, playing, read, say, write } from '../support/scripts.ts';
import { heldTurn } from './operator.ts';

// The cases that have to wait for a timeout are in test/faults.

test('after kill -9 a run keeps its files, and its command is reported as interrupted and not run again', async (context) => {
  const script = playing([
    write('note', 'kept\n'),
    bash('touch half; sleep 600'),
    bash('cat note half'),
    say('Done.'),
  ]);
  const scene = await openScene(context, { database: 'SQLite', script });
  const server = await scene.start();
  await expect(scene.start()).rejects.toThrow('Another Muster server is using');

  scene.issue.comment('@operator go');
  await scene.commandsStarted(1);
  await scene.said(scene.issue, 'sleep 600');
  await server.kill();
  await scene.start();
  await scene.result();

  expect(scene.model.requests.map(({ turn }) => turn)).toEqual([0, 1, 2, 3]);
  expect(toolOutputs(scene.model.requests.at(-1)).slice(1)).toEqual([
    expect.stringMatching(/^Interrupted: Muster restarted/),
    expect.stringMatching(/kept.*half: No such file/s),
  ]);
  expect([scene.issue.botComments().length, scene.repository.botChecks().length]).toEqual([1, 1]);
});

test('SIGTERM hands a child back as no crash, and its result reaches its parent after a restart', async (context) => {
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

test.skipIf(skipPostgres)(
  'a steer, an approval and a stop reach a run from a worker that does not hold it',
  async (context) => {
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
  },
);
