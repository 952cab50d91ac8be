import { dayOf, type EventBody, type EventOf } from '@muster/events';
import { expect, test } from 'vitest';
import { onBothDatabases, storedSpec } from '../../../../test/support/stores.ts';

const charge = (cost: number, model = 'openai/test'): EventBody => ({
  type: 'model_charged',
  charge: {
    model,
    cost,
    reserved: cost,
    confirmed: true,
    usage: { fresh: 1, cacheRead: 3, cacheWrite: 0, output: 2 },
  },
});
const end = (changes: Partial<EventOf<'subagent_end'>> = {}): EventBody => ({
  type: 'subagent_end',
  status: 'completed',
  reason: 'done',
  report: 'Done.',
  costUsd: 0,
  citations: [],
  held: [],
  ...changes,
});
const change = { base: 'a1b2c3d', patch: '', files: [] };
const childOf = (parent: string, id: string) =>
  storedSpec(id, {
    role: 'child',
    requestedBy: 'debugger',
    task: 'Map the cart.',
    ancestors: [{ id: parent, ceiling: 1 }],
  });

onBothDatabases((newPlace) => {
  test('lists whole families by state, words and repository, and tallies what they spend', async () => {
    const { runs, summaries } = await (await newPlace()).open();
    await runs.create(storedSpec('first', { task: 'Is the ÜBER discount\n100% right?' }), []);
    await runs.create(storedSpec('second', { requestedBy: 'admin' }), []);
    await runs.create(childOf('first', 'child'), []);
    await runs.create(storedSpec('hidden', { source: { repository: 'vault', commit: 'a1b2c3d' } }), []);
    await runs.append('hidden', [charge(1000)]);
    await runs.append('child', [charge(5, 'openai/other'), end()]);
    await runs.append('first', [
      charge(10),
      charge(20),
      end({ status: 'failed', report: 'A Rounding fault.', change }),
    ]);

    const repositories = ['shop'];
    const ids = async (filter: Partial<Parameters<typeof summaries.list>[0]>) =>
      (await summaries.list({ repositories, limit: 10, ...filter })).map(({ id }) => id).join(' ');
    expect(await ids({})).toBe('second first child');
    expect(await ids({ repositories: [] })).toBe('');
    expect(await ids({ limit: 1 })).toBe('second');
    expect(await ids({ before: (await summaries.find(['second']))[0]!.family })).toBe('first child');
    expect(await ids({ state: 'active' })).toBe('second');
    expect(await ids({ state: 'completed' })).toBe('');
    expect(await ids({ person: 'admin' })).toBe('second');
    for (const search of ['über 100%', 'rounding', 'map cart'])
      expect(await ids({ search })).toBe('first child');
    for (const search of ['_', 'w%y', '!']) expect(await ids({ search })).toBe('');

    expect(await ids({ state: 'attention' })).toBe('first child');
    await runs.append('first', [{ type: 'decision_made', decision: 'apply', by: 'admin' }]);
    await runs.append('first', [{ type: 'decision_carried_out' }]);
    await runs.append('second', [
      { type: 'question_asked', question: { callId: '1.1', kind: 'approval', text: 'May I?' } },
    ]);
    expect(await ids({ state: 'attention' })).toBe('second');

    const period = { repositories, fromDay: dayOf(Date.now()) - 1 };
    expect(await summaries.tallies(period, 'agent')).toEqual([
      {
        name: 'debugger',
        cost: 35,
        runs: 3,
        changes: 1,
        applied: 1,
        fresh: 3,
        cacheRead: 9,
        cacheWrite: 0,
        output: 6,
      },
    ]);
    expect(await summaries.tallies(period, 'model')).toMatchObject([
      { cost: 30 },
      { name: 'openai/other', cost: 5 },
    ]);
    expect(await summaries.tallies(period, 'person')).toMatchObject([
      { name: 'maintainer', cost: 35 },
      { cost: 0 },
    ]);
    expect((await Array.fromAsync(summaries.during(period))).flat().map(({ cost }) => cost)).toEqual([
      30, 0, 5,
    ]);
  });
});
