import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '@muster/sandbox';
import { tryLock } from '../lock.ts';

/** A private folder for one piece of work. Its lock shows that its process is alive. */
export interface Slot extends AsyncDisposable {
  directory: string;
  remove(): Promise<void>;
}

export async function takeSlot(slots: string): Promise<Slot> {
  await mkdir(slots, { recursive: true });
  const directory = join(slots, randomUUID());
  // The lock comes first, so a sweep never meets a live folder without one.
  const lock = tryLock(`${directory}.lock`);
  await mkdir(directory);
  async function remove(): Promise<void> {
    using _lock = lock;
    await removeSlot(directory);
  }
  return { directory, remove, [Symbol.asyncDispose]: remove };
}

/** Gives the number of slots that are still in use. */
export async function removeDeadSlots(slots: string): Promise<number> {
  let alive = 0;
  for (const name of await namesIn(slots)) {
    if (name.endsWith('.lock')) continue;
    using lock = tryLock(join(slots, `${name}.lock`));
    if (lock) await removeSlot(join(slots, name));
    else alive++;
  }
  return alive;
}

export function namesIn(directory: string): Promise<string[]> {
  return readdir(directory).catch(() => []);
}

async function removeSlot(directory: string): Promise<void> {
  await removeFolder(directory);
  await rm(`${directory}.lock`, { force: true });
}
