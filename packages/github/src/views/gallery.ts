import {
  type Exhibit,
  galleryOf,
  type PictureFile,
  plural,
  redactSecrets,
  type RunTree,
} from '@muster/events';
import { inlineText } from '../text/index.ts';
import { paragraphs, table } from './markup.ts';
import type { Scene } from './scene.ts';

/** Each picture costs a write to GitHub. */
const MOST_EXHIBITS = 8;

export function shownExhibits(tree: RunTree): Exhibit[] {
  return galleryOf(tree).slice(-MOST_EXHIBITS);
}

export function gallerySection(tree: RunTree, { origin, publication, secrets }: Scene): string | undefined {
  const { commit, problem } = publication.pictures ?? {};
  if (problem) return `ℹ️ GitHub refused this run’s pictures: ${inlineText(problem, 300)}`;
  if (!commit) return undefined;

  const image = ({ name }: PictureFile, alt: string): string =>
    `![${alt}](${origin.thread.repo.htmlUrl}/blob/${commit}/${name}?raw=true)`;
  const exhibits = shownExhibits(tree).map(({ subject, before, latest }) => {
    const title = inlineText(redactSecrets(subject, secrets), 200);
    if (!before) return `${image(latest, title)}\n<sub>${title}</sub>`;
    return table([`Before: ${title}`, 'After'], [[image(before, 'Before'), image(latest, 'After')]]);
  });
  const omitted = galleryOf(tree).length - exhibits.length;
  return paragraphs(...exhibits, omitted > 0 && `<sub>${plural(omitted, 'earlier picture')} left out.</sub>`);
}
