import { basename } from 'node:path';
import { type Engine, localOriginOf } from '@muster/engine';
import { MusterError } from '@muster/events';
import type { Lifecycle } from '@muster/lifecycle';

/** Where runs were started from. With a `url`, they worked on that repository's pull requests. */
export interface Checkout {
  key: string;
  root: string;
  name: string;
  url?: string;
}

type Place = Omit<Checkout, 'name'>;

/** `here` first, then every other that has had a run. */
export function findCheckouts(
  { store }: Engine,
  lifecycle: Lifecycle,
  here: string,
): () => Promise<Checkout[]> {
  const hereKey = `local:${here}`;
  const places = new Map<string, Place | undefined>([[hereKey, { key: hereKey, root: here }]]);

  async function placeOf(key: string): Promise<Place | undefined> {
    const [latest] = await store.runs.list({ repository: key, limit: 1 });
    const state = latest && (await lifecycle.find(latest.id));
    try {
      const origin = state && localOriginOf(state.spec);
      return origin && { key, root: origin.root, url: origin.url?.replace(/\/pull\/.*/, '') };
    } catch (error) {
      // A server that shares this home has a dashboard of its own.
      if (error instanceof MusterError) return undefined;
      throw error;
    }
  }

  return async () => {
    for (const key of await store.summaries.repositories()) {
      if (!places.has(key)) places.set(key, await placeOf(key));
    }
    const known = [...places.values()].filter((place) => place !== undefined);
    const namesakes = Map.groupBy(known, shortName);
    return known.map((place) => {
      const isUnique = namesakes.get(shortName(place))?.length === 1;
      return { ...place, name: isUnique ? shortName(place) : (place.url ?? place.root) };
    });
  };
}

function shortName({ root, url }: Place): string {
  return url ? new URL(url).pathname.slice(1) : basename(root);
}
