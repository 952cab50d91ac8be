import { isDeepStrictEqual } from 'node:util';
import { DAY_MS } from '@muster/events';
import type { Store } from '@muster/store';
import { openBooks } from '../books.ts';
import { job } from '../jobs.ts';
import type { Repo } from '../origin.ts';

/** A late webhook may carry an old name that is now another repository's, so GitHub is asked about any difference. */
export async function rememberRepository(store: Store, repo: Repo): Promise<void> {
  const { repositories, departures } = openBooks(store);
  const [key, installation] = [String(repo.id), String(repo.installation)];
  const known = await repositories.get(key);
  if (!known) await repositories.add(key, repo, [job('installation', installation, DAY_MS)]);
  else if (!isDeepStrictEqual(known, repo) || (await departures.get(key)))
    await store.queue.send([job('installation', installation)]);
}
