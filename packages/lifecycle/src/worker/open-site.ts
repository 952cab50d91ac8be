import { mergeParents, type RunState } from '@muster/events';
import type { Host, Site } from '../host.ts';

/** Opens a run's site, with the commit that it works on, whichever worker began it. */
export async function openSite(host: Host, { spec, diagnosis }: RunState): Promise<Site> {
  const { source } = spec;
  const parents = source.mergeOf ?? mergeParents(diagnosis);
  const site = await host.open(parents ? { ...spec, source: { ...source, commit: parents[0] } } : spec);
  if (parents || diagnosis) await restoreCommit(site, diagnosis?.commit ?? source.commit, parents);
  return site;
}

/** A merge of Muster's own cannot be fetched, so each worker makes the same one again from its parents. */
export async function restoreCommit(
  site: Site,
  commit: string,
  mergeOf: [string, string] | undefined,
): Promise<void> {
  await site.fetch?.(mergeOf ?? [commit]);
  if (mergeOf) await site.repository.merge(...mergeOf);
}
