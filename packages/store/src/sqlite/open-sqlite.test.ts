import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { storedSpec, temporaryPlace } from '../../../../test/support/stores.ts';
import { DatabaseSync } from 'node:sqlite';

it('keeps its folder and files from other users', async () => {
  const place = await temporaryPlace();
  mkdirSync(place.home, { mode: 0o755 });

  await (await place.open({ server: true })).runs.create(storedSpec('one'), []);

  const paths = [place.home, ...readdirSync(place.home).map((name) => join(place.home, name))];
  expect(paths).toContain(join(place.home, 'muster.db-wal'));
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

it('refuses a second server until the first dies, then picks up its job', async () => {
  const place = await temporaryPlace();
  const first = place.spawn(
    `await store.queue.work('run', 1, () => new Promise(() => console.log('working')));
     await store.queue.send([{ kind: 'run', key: 'a' }]);
     setInterval(() => store, 1000);`,
    { server: true },
  );
  expect(await first.nextLine()).toBe('working');
  await expect(place.open({ server: true })).rejects.toThrow('Another Muster server is using');

  await first.kill();

  const second = await place.open({ server: true });
  const job = await new Promise((resolve) => void second.queue.work('run', 1, async (each) => resolve(each)));
  expect(job).toMatchObject({ key: 'a', attempt: 2 });
});

it('refuses a database from a newer version', async () => {
  const place = await temporaryPlace();
  await (await place.open()).close();
  const file = new DatabaseSync(join(place.home, 'muster.db'));
  file.exec('insert into migrations select max(version) + 1 from migrations');
  file.close();

  await expect(place.open()).rejects.toThrow('A newer Muster wrote this database');
});

it('names a file that is not a database', async () => {
  const place = await temporaryPlace();
  mkdirSync(place.home);
  writeFileSync(join(place.home, 'muster.db'), 'These are notes, not a database.');

  await expect(place.open()).rejects.toThrow(/Cannot open .*muster\.db: file is not a database/);
});

it('lets a request write at once, however much jobs have to write', async () => {
  const store = await (await temporaryPlace()).open({ server: true });
  const notes = store.records('notes', z.int());
  const started = Promise.withResolvers<void>();
  let written = 0;
  await store.queue.send([{ kind: 'busy', key: 'a' }]);
  await store.queue.work('busy', 1, async () => {
    started.resolve();
    await Promise.all(
      Array.from({ length: 50 }, (_, index) => notes.set('job', index).then(() => written++)),
    );
  });

  await started.promise;
  await setImmediate();
  await notes.set('request', 0);
  expect(written).toBeLessThan(5);
});
