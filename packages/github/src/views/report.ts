import { type Citation, placeOf, type RunState } from '@muster/events';
import { linkCitations, safeMarkdown } from '../text/index.ts';
import { pageOf, type Scene } from './scene.ts';

/** A run's report, filtered, with each line that it cites linked to the commit that has it. */
export function reportOf(state: RunState, scene: Scene, maxBytes: number, receipt?: string): string {
  const whole = pageOf(state, scene) ?? receipt;
  const { report = '', citations = [], output } = state.result ?? {};
  if (output !== undefined) {
    const json = `\`\`\`json\n${JSON.stringify(output, undefined, 2)}\n\`\`\``;
    return safeMarkdown(json, { maxBytes, whole });
  }
  const links = citations.flatMap((citation) => {
    const commit = commitWith(citation, state, scene);
    return commit ? [{ text: citation.text, url: permalink(citation, commit, scene) }] : [];
  });
  return linkCitations(safeMarkdown(report, { maxBytes, whole }), links);
}

function commitWith(
  { foundIn, parent }: Citation,
  { start, spec, diagnosis }: RunState,
  { publication }: Scene,
): string | undefined {
  if (foundIn === 'nowhere') return undefined;
  if (foundIn === 'change') return publication.branch?.commit;
  // The merge that was worked on exists only in our mirror. A file that both sides changed is on the run's branch.
  if (placeOf(diagnosis) === 'merge') return parent ?? publication.branch?.commit;
  return start?.commit ?? spec.source.commit;
}

function permalink({ path, line, endLine }: Citation, commit: string, { origin }: Scene): string {
  const encoded = path
    .split('/')
    .map(encodeURIComponent)
    .join('/')
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `${origin.thread.repo.htmlUrl}/blob/${commit}/${encoded}#L${line}${endLine ? `-L${endLine}` : ''}`;
}
