import { expect, test, vi } from 'vitest';
import { openScene } from '../faults/scene.ts';
import { toolOutputs } from '../support/casts.ts';
import { bash, playing, say, write } from '../support/scripts.ts';

// The cases that wait for a timeout, or start many servers, are in test/faults.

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
  const { log } = await scene.start();
  await scene.result();

  expect(scene.model.requests.map(({ turn }) => turn)).toEqual([0, 1, 2, 3]);
  expect(toolOutputs(scene.model.requests.at(-1)).slice(1)).toEqual([
    expect.stringMatching(/^Interrupted: Muster restarted/),
    expect.stringMatching(/kept.*half: No such file/s),
  ]);
  expect([scene.issue.botComments().length, scene.repository.botChecks().length]).toEqual([1, 1]);
  const ended = await vi.waitUntil(() => log.find((line) => line.includes('A run has ended.')), 30_000);
  expect(JSON.parse(ended)).toMatchObject({ run: (await scene.run())!.id, reason: 'done' });
});
