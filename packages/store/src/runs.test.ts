import type { EventBody } from '@muster/events';
import { expect, it, vi } from 'vitest';
import { z } from 'zod';
import { onBothDatabases, storedSpec } from '../../../test/support/stores.ts';
import { LeaseLost, StaleRun } from './index.ts';
import type { RunFilter } from './index.ts';

const patiently = { timeout: 30_000, interval: 10 };
const steer = (text: string): EventBody => ({ type: 'message_added', kind: 'steer', text });

onBothDatabases((newPlace) => {
  it('numbers events, follows their status, and keeps them for the next process', async () => {
    const place = await newPlace();
    const { runs } = await place.open();
    expect(await runs.create(storedSpec('one'), [])).toBe(true);
    expect(await runs.create(storedSpec('one', { task: 'Something else' }), [])).toBe(false);

    const appended = await runs.append('one', [
      { type: 'run_claimed' },
      { type: 'run_waiting', on: 'person' },
      steer('Try the cart.'),
    ]);
    await runs.append('one', []);

    const later = await place.open();
    expect(appended.map((event) => event.seq)).toEqual([2, 3, 4]);
    expect(await later.runs.events('one', 1)).toEqual(appended);
    expect((await later.runs.events('one'))[0]).toMatchObject({
      type: 'run_queued',
      spec: storedSpec('one'),
    });
    expect(await later.runs.list({})).toMatchObject([{ id: 'one', status: 'waiting' }]);
    await expect(runs.append('none', [steer('Hello')])).rejects.toThrow('There is no run none');
  });

  it('writes nothing for a lost lease or a stale read', async () => {
    const { runs } = await (await newPlace()).open();
    await runs.create(storedSpec('one'), []);
    await runs.create(storedSpec('child'), []);
    const lost = await runs.claim('one');
    const lease = await runs.claim('one');

    await expect(runs.append('one', [{ type: 'run_claimed' }], { lease: lost })).rejects.toThrow(LeaseLost);
    await expect(runs.append('child', [steer('Go')], { lease: lost })).rejects.toThrow(LeaseLost);
    await expect(runs.append('one', [{ type: 'run_claimed' }], { after: 0 })).rejects.toThrow(StaleRun);

    expect(await runs.list({ statuses: ['running'] })).toEqual([]);
    expect(await runs.append('one', [steer('Go')], { lease, after: 1 })).toMatchObject([{ seq: 2 }]);
  });

  it('lets one of many racing writers act on what it read, and loses no plain append', async () => {
    const place = await newPlace();
    const stores = await Promise.all([place.open(), place.open(), place.open()]);
    const { runs } = stores[0];
    await runs.create(storedSpec('one'), []);
    const writers = Array.from({ length: 30 }, (_, index) => stores[index % 3]!.runs);

    const decisions = await Promise.allSettled(
      writers.map((each) => each.append('one', [steer('Mine')], { after: 1 })),
    );
    await Promise.all(writers.map((each) => each.append('one', [steer('Also')])));

    expect(decisions.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect((await runs.events('one')).map((event) => event.seq)).toEqual(
      Array.from({ length: 32 }, (_, index) => index + 1),
    );
  });

  it('lists newest first, by any filter', async () => {
    const { runs } = await (await newPlace()).open();
    await runs.create(storedSpec('z'), []);
    await runs.create(storedSpec('a', { role: 'child', ancestors: [{ id: 'z', ceiling: 1 }] }), []);
    await runs.create(storedSpec('m', { thread: 'blog#2', source: { repository: 'blog', commit: 'f' } }), []);
    await runs.append('z', [{ type: 'run_claimed' }]);
    const ids = async (filter: RunFilter) => (await runs.list(filter)).map((run) => run.id).join('');

    expect(await ids({ agent: 'debugger' })).toBe('maz');
    expect(await ids({ agent: 'explorer' })).toBe('');
    expect(await ids({ thread: 'shop#1', limit: 1 })).toBe('a');
    expect(await ids({ repository: 'blog' })).toBe('m');
    expect(await ids({ parent: 'z' })).toBe('a');
    expect(await ids({ parent: null })).toBe('mz');
    expect(await ids({ statuses: ['running', 'failed'] })).toBe('z');
    expect(await ids({ statuses: [] })).toBe('');
  });

  it('keeps any string, wherever it is put', async () => {
    const store = await (await newPlace()).open({ server: true });
    const text = 'nul\0 half\ud83d other\udc00 whole😀 \x010041 \\u0000 %_\'"';
    const keys: string[] = [];
    await store.queue.work('odd:kind', 1, async ({ key }) => void keys.push(key));
    const notes = store.records('notes', z.string());

    await store.runs.create(storedSpec('one', { thread: text }), [
      { kind: 'odd:kind', key: text, group: text },
    ]);
    await store.runs.append('one', [steer(text)]);
    await notes.set(text, text);

    expect(await store.runs.events('one', 1)).toMatchObject([{ text }]);
    expect(await store.runs.list({ thread: text })).toMatchObject([{ thread: text }]);
    expect(await notes.list('nul\0')).toEqual([{ key: text, value: text }]);
    await vi.waitFor(() => expect(keys).toEqual([text]), patiently);
  });

  it('names an event that does not fit its schema', async () => {
    const { runs } = await (await newPlace()).open();
    await runs.create(storedSpec('one'), []);
    await runs.append('one', [{ type: 'transcript_compacted', blanked: 1.5 }]);

    await expect(runs.events('one')).rejects.toThrow(/Event 2 of run one is not valid[^]*blanked/);
  });

  it("tells watchers of another process's appends, though one of them throws", async () => {
    const place = await newPlace();
    const { runs } = await place.open();
    const seen: number[] = [];
    const stopped = vi.fn();
    runs.watch(stopped)[Symbol.dispose]();
    runs.watch(() => {
      throw new Error('A broken view');
    });
    runs.watch((runId) => void runs.events(runId).then((events) => seen.push(events.length)));
    await runs.create(storedSpec('one'), []);
    await vi.waitFor(() => expect(seen).toEqual([1]), patiently);

    place.spawn(`await store.runs.append('one', [{ type: 'run_claimed' }]);`);

    await vi.waitFor(() => expect(seen).toEqual([1, 2]), patiently);
    expect(stopped).not.toHaveBeenCalled();
  });

  it('keeps records apart by collection and prefix, and loses no racing update', async () => {
    const place = await newPlace();
    const [one, other] = await Promise.all([place.open(), place.open()]);
    const counts = one.records('counts', z.int());
    await one.records('others', z.int()).set('a/1', 9);
    for (const key of ['a/2', 'A/1', 'a0', 'a/😀', 'a/1']) await counts.set(key, 1);
    await counts.delete('a/2');

    expect(await counts.add('a/1', 2)).toBe(false);
    expect(await counts.add('b', 2)).toBe(true);
    expect(await counts.list('a/')).toEqual([
      { key: 'a/1', value: 1 },
      { key: 'a/😀', value: 1 },
    ]);

    const racers = Array.from({ length: 40 }, (_, index) =>
      (index % 2 ? one : other).records('counts', z.int()),
    );
    await Promise.all(racers.map((racer) => racer.update('total', (total = 0) => total + 1)));
    expect(await counts.get('total')).toBe(40);

    await expect(counts.update('new', () => expect.unreachable('refused'))).rejects.toThrow('refused');
    expect(await counts.get('new')).toBeUndefined();
  });
});
