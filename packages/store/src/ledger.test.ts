import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { onBothDatabases, storedSpec } from '../../../test/support/stores.ts';
import { LeaseLost } from './index.ts';

const account = (id: string, ceiling: number) => ({ id, label: id, ceiling });

onBothDatabases((newPlace) => {
  it('charges every account or none, and settles once', async () => {
    const ledger = (await (await newPlace()).open()).ledger();
    const accounts = [account('run', 100), account('month', 5_000_000_000)];
    const reserve = (id: string, amount: number) => ledger.reserve({ id, runId: 'one', accounts, amount });

    expect([await reserve('a', 60), await reserve('b', 41), await reserve('c', 40)]).toEqual([
      true,
      false,
      true,
    ]);
    await ledger.settle('a', 10);
    await ledger.settle('a', 0);
    expect(await ledger.unsettled('one')).toEqual([{ id: 'c', amount: 40 }]);
    expect(await ledger.balances([...accounts, account('unused', 7)])).toMatchObject([
      { committed: 50, available: 50 },
      { committed: 50, available: 4_999_999_950 },
      { committed: 0, available: 7 },
    ]);

    await ledger.settle('c', 3_000_000_000);
    expect((await ledger.balances(accounts))[0]).toMatchObject({ committed: 3_000_000_010, available: 0 });
  });

  it('refuses a worker that lost its run, but records what it had spent', async () => {
    const store = await (await newPlace()).open();
    await store.runs.create(storedSpec('one'), []);
    const ledger = store.ledger(await store.runs.claim('one'));
    const reservation = { runId: 'one', accounts: [account('run', 100)], amount: 10 };
    await ledger.reserve({ id: 'a', ...reservation });

    await store.runs.claim('one');

    await expect(ledger.reserve({ id: 'b', ...reservation })).rejects.toThrow(LeaseLost);
    await ledger.settle('a', 4);
    expect(await ledger.balances(reservation.accounts)).toMatchObject([{ committed: 4 }]);
  });

  it('grants racing processes exactly what fits', async () => {
    const place = await newPlace();
    const script = `
      const accounts = [{ id: 'day', label: 'day', ceiling: 500 }];
      const granted = await Promise.all(Array.from({ length: 40 }, () =>
        store.ledger().reserve({ id: crypto.randomUUID(), runId: 'one', accounts, amount: 10 })));
      console.log(String(granted.filter(Boolean).length));`;

    const [one, other] = await Promise.all([place.spawn(script).nextLine(), place.spawn(script).nextLine()]);

    expect(Number(one) + Number(other)).toBe(50);
  });

  it('neither deadlocks nor passes a ceiling, whatever order accounts come in', async () => {
    const place = await newPlace();
    const ledgers = [(await place.open()).ledger(), (await place.open()).ledger()];
    const call = fc.record({
      names: fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 1, maxLength: 5 }),
      amount: fc.integer({ min: 1, max: 60 }),
      refund: fc.nat(30),
    });

    const property = fc.asyncProperty(fc.array(call, { minLength: 30, maxLength: 40 }), async (calls) => {
      const round = crypto.randomUUID();
      const spent = new Map<string, number>();
      await Promise.all(
        calls.map(async ({ names, amount, refund }, index) => {
          const ledger = ledgers[index % 2]!;
          const id = `${round}/${index}`;
          const accounts = names.map((name) => account(`${round}/${name}`, 200));
          if (!(await ledger.reserve({ id, runId: round, accounts, amount }))) return;
          const cost = Math.max(0, amount - refund);
          await ledger.settle(id, cost);
          for (const each of new Set(accounts.map(({ id }) => id)))
            spent.set(each, (spent.get(each) ?? 0) + cost);
        }),
      );

      const balances = await ledgers[0]!.balances([...spent.keys()].map((id) => account(id, 200)));
      expect(balances.map((balance) => balance.committed)).toEqual([...spent.values()]);
      expect(Math.max(...spent.values())).toBeLessThanOrEqual(200);
    });
    await fc.assert(property, { seed: 6, numRuns: 5 });
  });
});
