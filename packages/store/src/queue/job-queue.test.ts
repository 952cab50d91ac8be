import { once } from 'node:events';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { onBothDatabases, storedSpec } from '../../../../test/support/stores.ts';
import type { Store } from '../index.ts';

const patiently = { timeout: 30_000, interval: 5 };
const hour = 3_600_000;
const run = (key: string, options = {}) => ({ kind: 'run', key, ...options });

/** Works `run` jobs, noting each as `key#attempt`. */
async function record(
  store: Store,
  concurrency = 1,
  handler = async (_attempt: number): Promise<void> => {},
) {
  const seen: string[] = [];
  await store.queue.work('run', concurrency, async ({ key, attempt }) => {
    seen.push(`${key}#${attempt}`);
    await handler(attempt);
  });
  return () => seen;
}

onBothDatabases((newPlace) => {
  it('merges waiting jobs, and only ever brings their time forward', async () => {
    const store = await (await newPlace()).open({ server: true });
    await store.queue.send([run('later', { delayMs: hour }), run('never', { delayMs: hour })]);
    await store.queue.send([run('now'), run('now')]);
    await store.queue.send([run('now', { delayMs: hour }), run('later', { delayMs: 100 })]);

    const seen = await record(store);

    await expect.poll(seen, patiently).toEqual(['now#1', 'later#1']);
  });

  it('runs a job that was sent while running once more, afterwards', async () => {
    const store = await (await newPlace()).open({ server: true });
    const gate = Promise.withResolvers<void>();
    const seen = await record(store, 5, () => gate.promise);
    await store.queue.send([run('a')]);
    await expect.poll(seen, patiently).toEqual(['a#1']);

    await store.queue.send([run('a'), run('a')]);
    await store.queue.send([run('b')]);
    await expect.poll(seen, patiently).toEqual(['a#1', 'b#1']);
    gate.resolve();

    await expect.poll(seen, patiently).toEqual(['a#1', 'b#1', 'a#1']);
  });

  it('tries a job again until it returns, then counts from one', async () => {
    const place = await newPlace();
    const store = await place.open({ server: true });
    const seen = await record(store, 1, async (attempt) => {
      if (attempt === 1) throw new Error('Not yet');
    });

    await store.queue.send([run('a')]);
    await expect.poll(seen, patiently).toEqual(['a#1', 'a#2']);
    await store.queue.send([run('a')]);

    await expect.poll(seen, patiently).toEqual(['a#1', 'a#2', 'a#1', 'a#2']);
    expect(place.logged[0]).toBe('The run job for a failed on attempt 1; trying again.');
  });

  it('gives groups turns', async () => {
    const store = await (await newPlace()).open({ server: true });
    for (const key of ['a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'c1'])
      await store.queue.send([run(key, { group: key[0] })]);

    const seen = await record(store);

    await expect.poll(seen, patiently).toEqual(['a1#1', 'b1#1', 'c1#1', 'a2#1', 'b2#1', 'a3#1', 'a4#1']);
  });

  it('keeps to its concurrency, and never holds one kind behind another', async () => {
    const store = await (await newPlace()).open({ server: true });
    const gate = Promise.withResolvers<void>();
    const stopped = Promise.withResolvers<void>();
    const seen = await record(store, 2, () => gate.promise);
    await store.queue.work('control', 1, async () => stopped.resolve());

    for (const key of 'abc') await store.queue.send([run(key)]);
    await store.queue.send([{ kind: 'control', key: 'stop' }]);
    await stopped.promise;
    await expect.poll(seen, patiently).toEqual(['a#1', 'b#1']);
    gate.resolve();

    await expect.poll(seen, patiently).toEqual(['a#1', 'b#1', 'c#1']);
  });

  it.each([true, false])('sends jobs only with the write that carries them (server: %s)', async (server) => {
    const store = await (await newPlace()).open({ server });
    const deliveries = store.records('deliveries', z.int());
    await store.runs.create(storedSpec('one'), [run('a')]);
    await store.runs.create(storedSpec('one'), [run('repeat')]);
    await store.runs.append('one', [], { after: 9, jobs: [run('stale')] }).catch(() => {});
    await store.runs.append('one', [], { jobs: [run('b')] });
    await deliveries.add('one', 1, [run('c')]);
    await deliveries.add('one', 1, [run('repeat')]);
    await deliveries.set('one', 2, [run('d')]);

    const seen = await record(store);

    await expect.poll(seen, patiently).toEqual(['a#1', 'b#1', 'c#1', 'd#1']);
  });

  it('hands unfinished jobs to the next server without counting an attempt', async () => {
    const place = await newPlace();
    const first = await place.open({ server: true });
    const started = Promise.withResolvers<void>();
    await first.queue.work('run', 1, async ({ signal }) => {
      started.resolve();
      await once(signal, 'abort');
      await first.records('notes', z.string()).set('a', 'handed back');
    });
    await first.queue.send([run('a')]);
    await started.promise;

    await first.close();

    const second = await place.open({ server: true });
    const seen = await record(second);
    await expect.poll(seen, patiently).toEqual(['a#1']);
    expect(await second.records('notes', z.string()).get('a')).toBe('handed back');
  });

  it("keeps a command's jobs and a server's apart", async () => {
    const place = await newPlace();
    const [server, command] = [await place.open({ server: true }), await place.open()];
    await server.queue.send([run('served')]);
    await command.queue.send([run('local')]);

    const served = await record(server);
    await expect.poll(served, patiently).toEqual(['served#1']);
    await server.queue.send([{ kind: 'run', key: 'later', delayMs: 50 }]);
    const local = await record(command);

    await expect.poll(served, patiently).toEqual(['served#1', 'later#1']);
    await expect.poll(local, patiently).toEqual(['local#1']);
  });
});
