import { randomUUID } from 'node:crypto';
import { statSync, writeFileSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scrub } from './scrub.ts';
import { namesIn, type Slot } from './slot.ts';
import type { WorkTree } from './work-tree.ts';

/** Enough for an agent and both sides of its proof, with one to spare. */
const POOL_SIZE = 4;

/** Fills the slot's `tree` and its index from a closed checkout when there is one, which saves writing most files. */
export async function takeFromPool(pool: string, { directory }: Slot): Promise<void> {
  const taken = join(directory, 'taken');
  for (const name of await namesIn(pool)) {
    // Of all who race for it, the rename succeeds for one.
    const won = await rename(join(pool, name), taken).then(
      () => true,
      () => false,
    );
    if (!won) continue;
    await rename(join(taken, 'tree'), join(directory, 'tree'));
    await rename(join(taken, 'index'), join(directory, 'git', 'index'));
    return;
  }
  await mkdir(join(directory, 'tree'));
}

/** Marks the moment after which any change is the run's. File times tick coarsely, so it waits for the next tick. */
export async function stamp({ directory }: Slot): Promise<void> {
  const touch = (name: string): bigint => {
    writeFileSync(join(directory, name), name);
    return statSync(join(directory, name), { bigint: true }).mtimeNs;
  };
  const stamped = touch('stamp');
  while (touch('tick') <= stamped) await sleep(1);
}

export async function returnToPool(pool: string, { directory }: Slot, workTree: WorkTree): Promise<void> {
  if ((await namesIn(pool)).length >= POOL_SIZE) return;
  const spare = join(directory, 'spare');
  await mkdir(spare);
  const folders = { used: workTree.folder.path, clean: join(spare, 'tree'), stamp: join(directory, 'stamp') };
  if (!(await scrub({ git: workTree.git, ...folders }))) return;
  await rename(workTree.indexFile, join(spare, 'index'));
  await mkdir(pool, { recursive: true });
  await rename(spare, join(pool, randomUUID()));
}
