import type { RunSpec } from '@muster/events';
import type { Books } from './books.ts';
import { type Origin, originOf } from './origin.ts';

/** A run's origin, with its repository under the name that it has now. */
export async function currentOrigin(books: Books, spec: RunSpec): Promise<Origin> {
  const origin = originOf(spec);
  const repo = await books.repositories.get(String(origin.thread.repo.id));
  return repo ? { ...origin, thread: { ...origin.thread, repo } } : origin;
}
