import { acceptedRoster } from '@muster/events';
import { vi } from 'vitest';
import type { Script, Turn } from '../models/scripted-model.ts';
import { cast, speaker } from '../support/teams.ts';
import { openWorld, type WorldOptions } from './world.ts';

/** The App with a team's card on an issue. Reviews are off unless `settings` is given. */
export async function openTeam(
  parts: Record<string, (Turn | Script)[]>,
  options: WorldOptions & { command?: string } = {},
) {
  const world = await openWorld(cast(parts), {
    settings: 'review: false',
    ...options,
    files: { 'check.sh': 'test -f ant.txt\n', ...options.files },
  });
  return {
    ...world,
    ...(await proposeIn(world, options.command)),
    requestsOf: (name: string) => world.model.requests.filter((request) => speaker(request) === name),
  };
}

export async function proposeIn(
  world: Awaited<ReturnType<typeof openWorld>>,
  command = '/team Write the files.',
) {
  const { github } = world;
  const issue = world.repository.openIssue();
  issue.comment(command);
  const card = await world.said(issue, 'Proposed team');
  const id = /run <code>(\w+)/.exec(card.body)![1]!;
  const tree = () => world.bot().lifecycle.tree(id);
  /** GitHub's times are whole seconds, and a yes counts only from the one after a change. */
  const later = () => github.clock.advance(1000);
  return {
    issue,
    card,
    id,
    tree,
    later,
    shows: (text: string) => github.until(() => card.body.includes(text)),
    accepted: async () => acceptedRoster((await tree()).state)?.specialists.map(({ name }) => name),
    accept: () => card.tick('Accept'),

    /** Waits until every open card has been polled and acted on, without waiting for the poll's own timer. */
    async polled() {
      const bot = world.bot();
      const installation = String(world.repository.installationId);
      const polls = async () => JSON.stringify(await bot.books.paces.get(installation));
      // The second starts only when the first is over.
      for (let round = 0; round < 2; round += 1) {
        const before = await polls();
        await bot.engine.store.queue.send([{ kind: 'poll', key: installation }]);
        await vi.waitUntil(
          async () => (await polls()) !== before || (await bot.books.watched.list('')).length === 0,
          30_000,
        );
      }
    },
  };
}
