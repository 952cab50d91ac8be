import { mergeParents, type RunState } from '@muster/events';
import type { Host, Site } from './host.ts';

/** Opens a run's site. A merge that it works on cannot be fetched, so each worker makes the same one again. */
export async function openSite(host: Host, { spec, diagnosis }: RunState): Promise<Site> {
  const { source } = spec;
  const parents = source.mergeOf ?? mergeParents(diagnosis);
  if (!parents) return host.open(spec);
  const [head, base] = parents;
  const site = await host.open({ ...spec, source: { ...source, commit: head } });
  await site.repository.merge(head, base);
  return site;
}
