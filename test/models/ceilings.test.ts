import { createModels, NoCallFits, ProviderFailure, UsageOverran } from '@muster/models';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { account, ledger, scripted, startRun } from './harness.ts';
import type { SeenRequest, Turn } from './scripted-model.ts';

const model = 'anthropic/claude-sonnet-4-5';
const calls = [{ tool: 'read', input: { path: 'src/cart.js' } }];

/** At that model's $3 in and $15 out, worked out apart from the code under test. */
const bill = (input: number, output: number) => input * 3 + output * 15;

async function runAway(run: ReturnType<typeof startRun>, output: string) {
  try {
    for (;;) await run.step(output);
  } catch (error) {
    if (error instanceof NoCallFits || error instanceof ProviderFailure) return error;
    throw error;
  }
}

test('racing runs, retries and missing usage never spend past a ceiling', async () => {
  let behave: (request: SeenRequest) => Turn;
  const { env } = await scripted((request) => behave(request));
  const scenario = fc.record({
    sharedCeiling: fc.integer({ min: 50_000, max: 500_000 }),
    ceilings: fc.array(fc.integer({ min: 20_000, max: 400_000 }), { minLength: 2, maxLength: 5 }),
    holdBack: fc.nat(10_000),
    oneProcess: fc.boolean(),
    moves: fc.array(fc.constantFrom('short', 'longest', 'silent', 429, 500, 504), {
      minLength: 1,
      maxLength: 12,
    }),
    outputBytes: fc.nat(4000),
  });
  let paidCalls = 0;

  const property = fc.asyncProperty(
    scenario,
    async ({ sharedCeiling, ceilings, holdBack, oneProcess, moves, outputBytes }) => {
      const billed = ceilings.map(() => 0);
      let moved = 0;
      behave = ({ system, inputTokens, maxOutputTokens }) => {
        const move = moves[moved++ % moves.length]!;
        if (move === 429 || move === 500) return { status: move };
        // The provider bills for the whole limit when it says nothing, and behind a gateway that timed out.
        const output = move === 'short' ? 400 : maxOutputTokens;
        billed[Number(system)]! += bill(inputTokens, output);
        paidCalls++;
        if (move === 504) return { status: move };
        return { calls, usage: move === 'silent' ? 'none' : { output } };
      };
      const shared = account(sharedCeiling);
      const models = oneProcess ? createModels({ env }) : undefined;
      const runs = ceilings.map((ceiling) => startRun({ env }, { model, ceiling, holdBack, shared }, models));
      for (const [index, run] of runs.entries()) run.request.system = String(index);

      await Promise.all(runs.map((run) => runAway(run, 'x'.repeat(outputBytes))));

      for (const [index, run] of runs.entries()) {
        const committed = await run.committed();
        expect(billed[index]).toBeLessThanOrEqual(committed);
        expect(committed).toBeLessThanOrEqual(run.own.ceiling - holdBack);
        expect(run.charges.reduce((total, charge) => total + charge.cost, 0)).toBe(committed);
        expect(await ledger.unsettled(run.own.id)).toEqual([]);
      }
      expect((await ledger.balances([shared]))[0]!.committed).toBeLessThanOrEqual(sharedCeiling - holdBack);
    },
  );

  await fc.assert(property, { seed: 20_270_102, numRuns: 25 });
  expect(paidCalls).toBeGreaterThan(50);
});

test.each([100_000, 500_000, 2_000_000])(
  'a runaway agent uses at least half of %i micro-dollars, and can report',
  async (ceiling) => {
    const { env } = await scripted(({ mayCallTools }) => (mayCallTools ? { calls } : { text: 'So far…' }));
    const prices = { [model]: { input: 3, output: 15 } };
    const run = startRun({ env, prices }, { model, ceiling, holdBack: ceiling / 4 });
    Object.assign(run.request, { system: 'Be careful. '.repeat(500), maxOutputTokens: 16_384 });

    expect(await runAway(run, 'A line of a file.\n'.repeat(60))).toMatchObject({ account: run.own });

    expect(await run.committed()).toBeGreaterThanOrEqual(ceiling / 2);
    expect(await run.committed()).toBeLessThanOrEqual(ceiling * 0.75);
    const report = await run.call({ mayCallTools: false, meter: { ...run.request.meter, holdBack: 0 } });
    expect(report.parts).toEqual([{ type: 'text', text: 'So far…' }]);
  },
);

test('the tightest account is named, and nothing is sent', async () => {
  const { env, requests } = await scripted(() => ({ text: 'Done.' }));
  const shared = { ...account(5000), label: "this repository's daily ceiling" };

  await expect(startRun({ env }, { shared }).call()).rejects.toMatchObject({
    account: shared,
    message: expect.stringContaining("this repository's daily ceiling of $0.005"),
  });
  expect(requests).toEqual([]);
});

test('one call leaves half of the room to others', async () => {
  const run = startRun(await scripted(() => ({ text: 'Done.' })), { model, shared: account(200_000) });
  await run.call({ maxOutputTokens: 64_000 });
  expect(run.charges[0]!.reserved).toBeGreaterThan(99_000);
  expect(run.charges[0]!.reserved).toBeLessThanOrEqual(100_000);
});

test.each(['this worker', 'other workers'])(
  'a call waits for money that calls in flight on %s will give back',
  async (where) => {
    const { env } = await scripted(() => ({ text: 'Done.' }));
    const models = where === 'this worker' ? createModels({ env }) : undefined;
    const shared = account(40_000);
    const runs = Array.from({ length: 6 }, () => startRun({ env }, { model, shared }, models));
    await expect(Promise.all(runs.map((run) => run.call()))).resolves.toHaveLength(6);
  },
);

test.each(['none', { output: 0 }, { input: 0 }] as const)(
  'usage of %j stays charged at its reservation',
  async (usage) => {
    const run = startRun(await scripted(() => ({ text: 'Done.', usage })));
    await run.call();
    expect(run.charges).toMatchObject([{ confirmed: false, cost: run.charges[0]!.reserved }]);
    expect(await run.committed()).toBe(run.charges[0]!.reserved);
  },
);

test('usage above the reservation is recorded in full and ends the call', async () => {
  const run = startRun(await scripted(() => ({ text: 'Done.', usage: { input: 100_000, output: 10 } })), {
    model,
  });
  await expect(run.call()).rejects.toThrow(UsageOverran);
  expect(run.charges).toMatchObject([{ confirmed: true, cost: bill(100_000, 10) }]);
  expect(await run.committed()).toBe(bill(100_000, 10));
});

test('input is bounded in bytes, even for text that takes a token for each', async () => {
  const text = '🧪'.repeat(5000);
  const { env } = await scripted(({ maxOutputTokens }) => ({
    text: 'Done.',
    usage: { input: 20_300, output: maxOutputTokens },
  }));
  const prices = { [model]: { input: 3, output: 15, cache_write: 3 } };
  const run = startRun({ env, prices }, { model });
  await expect(run.call({ messages: [{ role: 'user', text }] })).resolves.toMatchObject({
    inputTokens: 20_300,
  });
});

test('a free model needs no room', async () => {
  const run = startRun(await scripted(() => ({ text: 'Done.' }), 'ollama'), { ceiling: 0 });
  await run.call();
  expect(run.charges).toMatchObject([{ cost: 0, confirmed: true }]);
});
