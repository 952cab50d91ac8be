import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '@muster/sandbox';
import { namesIn, removeDeadSlots } from './checkout/slot.ts';
import { Git } from './git/git.ts';
import { type Host, placesIn } from './mirror.ts';

const REMOVED_SUFFIX = '.removed';

export async function sweepMirrors({ mirrors, env }: Host, olderThanMs: number): Promise<void> {
  const isOld = (path: string): boolean =>
    Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) <= Date.now() - olderThanMs;

  for (const name of await namesIn(mirrors)) {
    const places = placesIn(join(mirrors, name));
    if (name.endsWith(REMOVED_SUFFIX)) {
      await removeFolder(places.directory);
      continue;
    }
    const alive = await removeDeadSlots(places.slots);
    for (const pool of await namesIn(places.pools)) {
      if (isOld(join(places.pools, pool))) await discard(mirrors, join(places.pools, pool));
    }
    if (alive > 0) continue;

    // Nowhere else holds the uncommitted work that a local run's change was made on.
    const owner = await readFile(places.owner, 'utf8').catch(() => undefined);
    if (isOld(places.used) && !(owner && existsSync(owner))) await discard(mirrors, places.directory);
    else await Git.at(places.fetched, env).attempt(['gc', '--auto', '--quiet']);
  }
}

/** Moved away first, so that nobody ever opens half of it. */
export async function discard(mirrors: string, directory: string): Promise<void> {
  const aside = join(mirrors, randomUUID() + REMOVED_SUFFIX);
  if (existsSync(directory)) await rename(directory, aside);
  await removeFolder(aside);
}
