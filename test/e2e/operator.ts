import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import type { Script, Turn } from '../models/scripted-model.ts';
import { playing, read, say, write } from '../support/scripts.ts';
import { openWorld, type WorldOptions } from './world.ts';

/** Needs no shell, so its runs are quick. */
const WRITER = { '.github/agents/writer.md': '---\ntools: read, write\n---\nWrite notes.' };
export const WRITE_NOTE = [write('note.txt', 'A note.\n'), say('Wrote the note.')];
export const READ_CART = [read('src/cart.js'), say('Read the cart.')];

export const eventually = <Value>(look: () => Value | Promise<Value>) => vi.waitUntil(look, 30_000);

/** A turn that the model holds back until the test lets it go. */
export function heldTurn(turn: Turn) {
  const [reached, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const script: Script = async () => {
    reached.resolve();
    await released.promise;
    return turn;
  };
  return { script, reached: reached.promise, release: released.resolve };
}

/** A world with `/writer` and no review, and what an operator can see of it. */
export async function openOperatedWorld(turns: (Turn | Script)[], options: WorldOptions = {}) {
  const world = await openWorld(playing(turns), {
    ...options,
    settings: `review: false\n${options.settings ?? ''}`,
    files: { ...WRITER, ...options.files },
  });
  const store = () => world.bot().engine.store;
  return {
    ...world,
    store,
    /** Brings a waiting job's time forward. */
    hurry: (kind: string, key: string) => store().queue.send([{ kind, key }]),
    runBranches: () => world.repository.branches().filter((name) => name.startsWith('muster/')),
    mirrors: () => globSync('mirrors/*', { cwd: world.home }),
    databaseHolds: (text: string) =>
      globSync('muster.db*', { cwd: world.home }).some((name) =>
        readFileSync(join(world.home, name)).includes(text),
      ),
    troubles: async () => (await world.bot().books.troubles.list('')).map(({ value }) => value),
  };
}
