import { paragraphs, plural } from '@muster/events';
import { inlineText } from '../text/index.ts';
import { table } from './markup.ts';
import type { Scene } from './scene.ts';

/** From what was published, since the run's own copies of its pictures are trimmed in time. */
export function gallerySection({ origin, publication: { pictures } }: Scene): string | undefined {
  if (!pictures) return undefined;
  if (pictures === 'expired') return '<sub>The pictures of this change have expired.</sub>';
  if ('problem' in pictures)
    return `ℹ️ GitHub refused this run’s pictures: ${inlineText(pictures.problem, 300)}`;

  const image = (name: string, alt: string): string =>
    `![${alt}](${origin.thread.repo.htmlUrl}/blob/${pictures.commit}/${name}?raw=true)`;
  const exhibits = pictures.exhibits.map(({ subject, before, latest }) => {
    const title = inlineText(subject, 200);
    if (!before) return `${image(latest, title)}\n<sub>${title}</sub>`;
    return table([`Before: ${title}`, 'After'], [[image(before, 'Before'), image(latest, 'After')]]);
  });
  const { omitted } = pictures;
  return paragraphs(...exhibits, omitted > 0 && `<sub>${plural(omitted, 'earlier picture')} left out.</sub>`);
}
