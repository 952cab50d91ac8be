import { runsOf, type RunTree, totalCost } from '@muster/events';
import { expect } from 'vitest';
import type { SeenRequest } from '../models/scripted-model.ts';
import type { Cluster, Repository, Thread } from './cluster.ts';
import { DEAR_MICROS_A_TOKEN } from './stories.ts';

export interface ModelCall {
  request: SeenRequest;
  at: number;
}

/** One mention has one result and one closed receipt, and no comment was posted twice. */
export function expectAnsweredOnce(repository: Repository, thread: Thread, name: string) {
  const bodies = thread.botComments().map(({ body }) => body);
  const markers = bodies.map((body) => /<!-- muster:\w+ -->$/.exec(body)![0]);
  expect(markers, `comments of ${name}`).toEqual([...new Set(markers)]);
  const results = bodies.filter((body) => body.includes('[receipt]'));
  expect(results, `results of ${name}`).toHaveLength(1);

  const runId = /run <code>(\w+)/.exec(results[0]!)![1];
  const receipts = repository.botChecks().filter(({ externalId }) => externalId === runId);
  expect(
    receipts.map(({ status }) => status),
    `receipts of ${name}`,
  ).toEqual(['completed']);
}

/** Gives the number of saved replies. Each was asked for, and never after it was saved. */
export async function expectNoSavedCallRepeated({ store }: Cluster, trees: RunTree[], calls: ModelCall[]) {
  let saved = 0;
  for (const { id } of trees.flatMap(runsOf)) {
    const log = await store.runs.events(id);
    const opening = log.find((event) => event.type === 'message_added')?.text;
    for (const [index, reply] of log.filter((event) => event.type === 'model_replied').entries()) {
      const asked = calls.filter(
        ({ request }) => request.turn === index && request.messages[0]!.text === opening,
      );
      expect(asked.length, `calls for step ${index + 1} of ${id}`).toBeGreaterThan(0);
      expect(asked.filter(({ at }) => at > reply.at).length, `repeats of step ${index + 1} of ${id}`).toBe(0);
      saved += 1;
    }
  }
  return saved;
}

/** The receipt agrees with the ledger, is within the ceiling, and covers what the provider would bill. */
export async function expectWithinCeilings({ store }: Cluster, trees: RunTree[], calls: ModelCall[]) {
  for (const tree of trees) {
    const { id, ceiling, task } = tree.state.spec;
    const [balance] = await store.ledger().balances([{ id: `run:${id}`, label: '', ceiling }]);
    expect(totalCost(tree), `receipt and ledger of ${task}`).toBe(balance!.committed);
    expect(totalCost(tree), `cost of ${task}`).toBeLessThanOrEqual(ceiling);
    const own = calls.filter(({ request }) => request.messages[0]!.text.endsWith(task));
    expect(billFor(own), `bill for ${task}`).toBeLessThanOrEqual(totalCost(tree));
  }
}

/** Every call to the dear model writes as much as it may, whether or not its reply is ever read. */
export function billFor(calls: ModelCall[]) {
  const dear = calls.filter(({ request }) => request.model === 'dear' && request.tools.length > 0);
  return dear.reduce((sum, { request }) => sum + request.maxOutputTokens * DEAR_MICROS_A_TOKEN, 0);
}
