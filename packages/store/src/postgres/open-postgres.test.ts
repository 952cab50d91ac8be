import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { queryPostgres } from '../../../../test/support/postgres.ts';
import { onPostgres, storedSpec } from '../../../../test/support/stores.ts';

const patiently = { timeout: 30_000, interval: 10 };

onPostgres((newPlace) => {
  it('shares a backlog among workers, never running one key twice at once', async () => {
    const place = await newPlace();
    const open = () => place.open({ server: true });
    const [web, ...workers] = await Promise.all([open(), open(), open()]);
    const keys = ['a', 'b', 'c', 'd', 'e', 'f'];
    for (const key of keys) await web.runs.create(storedSpec(key), []);
    const running: string[] = [];
    const doubled: string[] = [];
    const eventsSeen: Record<string, number> = {};
    const busy = new Set();
    for (const worker of workers) {
      await worker.queue.work('run', 2, async ({ key }) => {
        if (running.includes(key)) doubled.push(key);
        running.push(key);
        busy.add(worker);
        eventsSeen[key] = (await worker.runs.events(key)).length;
        await sleep(5);
        running.splice(running.indexOf(key), 1);
      });
    }

    const appends = Array.from({ length: 120 }, (_, index) => {
      const jobs = [keys[index % 6]!, keys[(index * 5) % 6]!].map((key) => ({ kind: 'run', key }));
      return web.runs.append(keys[index % 6]!, [{ type: 'run_claimed' }], { jobs });
    });
    await Promise.all(appends);

    await vi.waitFor(() => expect(Object.values(eventsSeen)).toEqual(keys.map(() => 21)), patiently);
    expect({ doubled, workers: busy.size, logged: place.logged }).toEqual({
      doubled: [],
      workers: 2,
      logged: [],
    });
  });

  it("moves a silent worker's job, and tells that worker so", async () => {
    const place = await newPlace();
    const [silent, other] = [await place.open({ server: true }), await place.open({ server: true })];
    const started = Promise.withResolvers<AbortSignal>();
    const done = Promise.withResolvers<void>();
    // The first worker's heartbeat stays off until its job has moved.
    vi.useFakeTimers({ toFake: ['setInterval'] });
    await silent.queue.work('run', 1, async ({ signal }) => {
      started.resolve(signal);
      await done.promise;
    });
    await silent.queue.send([{ kind: 'run', key: 'a' }]);
    const aborted = once(await started.promise, 'abort');

    await queryPostgres(
      place.databaseUrl!,
      `update muster_jobs.job set heartbeat_on = now() - interval '16 s'`,
    );
    const moved = await new Promise(
      (resolve) => void other.queue.work('run', 1, async (job) => resolve(job)),
    );
    vi.runOnlyPendingTimers();
    vi.useRealTimers();

    await aborted;
    done.resolve();
    expect(moved).toMatchObject({ key: 'a', attempt: 2 });
  });

  it('hears of appends and jobs that it missed while its connections were down', async () => {
    const place = await newPlace();
    const store = await place.open({ server: true });
    const heard: string[] = [];
    store.runs.watch((runId) => heard.push(runId));
    await store.queue.work('run', 1, async ({ key }) => void heard.push(`job ${key}`));

    await queryPostgres(
      place.databaseUrl!,
      `select pg_terminate_backend(pid, 10000) from pg_stat_activity where application_name = 'muster'`,
    );
    await store.runs.create(storedSpec('one'), [{ kind: 'run', key: 'one' }]);

    await vi.waitFor(() => expect(new Set(heard)).toEqual(new Set(['job one', 'one'])), patiently);
  });

  it('refuses a database from a newer version', async () => {
    const place = await newPlace();
    await (await place.open()).close();
    await queryPostgres(place.databaseUrl!, 'insert into migrations select max(version) + 1 from migrations');

    await expect(place.open()).rejects.toThrow('A newer Muster wrote this database');
  });

  it('explains a URL that does not work', async () => {
    const place = await newPlace();
    const missing = place.databaseUrl!.replace('/test_', '/absent_');

    await expect(place.open({ databaseUrl: missing })).rejects.toThrow(/does not exist\. Check DATABASE_URL/);
    await expect(place.open({ databaseUrl: 'muster.db' })).rejects.toThrow('DATABASE_URL must look like');
  });
});
