import { expect, it } from 'vitest';
import { z } from 'zod';
import { onBothDatabases, storedSpec } from '../../../test/support/stores.ts';

onBothDatabases((newPlace) => {
  it('prunes, rewrites, compacts and counts, and loses nothing else', async () => {
    const store = await (await newPlace()).open({ server: true });
    const [old, other] = [store.records('old', z.number()), store.records('other', z.number())];
    await old.add('added', 1);
    await old.set('set', 2);
    await other.set('set', 3);
    expect(await old.prune(60_000)).toEqual([]);
    expect((await old.prune(0)).toSorted()).toEqual(['added', 'set']);
    expect(await other.get('set')).toBe(3);

    await store.runs.create(storedSpec('r1'), [{ kind: 'run', key: 'r1' }]);
    const [message] = await store.runs.append('r1', [{ type: 'message_added', kind: 'task', text: 'long' }]);
    const lighter = { ...message!, type: 'message_added', kind: 'task', text: '' } as const;
    await store.runs.rewrite([lighter]);
    expect(await store.runs.events('r1')).toMatchObject([{ type: 'run_queued' }, lighter]);

    const ledger = store.ledger();
    const accounts = [{ id: 'day', label: 'a ceiling', ceiling: 100 }];
    for (const id of ['settled', 'open']) await ledger.reserve({ id, runId: 'r1', accounts, amount: 30 });
    await ledger.settle('settled', 10);
    await store.compact();
    await ledger.settle('settled', 10);
    await ledger.settle('open', 5);
    expect(await ledger.balances(accounts)).toMatchObject([{ committed: 15 }]);

    expect(await store.census()).toMatchObject({
      runs: [{ status: 'queued', count: 1 }],
      jobs: [{ kind: 'run', count: 1, failing: 0 }],
    });
  });
});
