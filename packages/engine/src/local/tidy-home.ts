import { dayOf } from '@muster/events';
import { z } from 'zod';
import type { Engine } from '../engine.ts';

/** A terminal has no timer to do this, so it falls to the first command that ends each day. */
export async function tidyHome({ store, workspaces }: Engine): Promise<void> {
  const days = store.records('tidied', z.int());
  const today = dayOf(Date.now());
  const last = await days.get('home');
  if (last === today) return;
  await days.set('home', today);
  if (last === undefined) return;
  await workspaces.sweep();
  await store.compact();
}
