import type { Picture } from './picture.ts';
import type { RunState } from './state.ts';
import { runsOf, type RunTree } from './tree.ts';

/** A picture, and the name of the file that holds it wherever it is shown. */
export type PictureFile = Picture & { name: string };

export interface Exhibit {
  subject: string;
  /** Only when the run changed how the subject looks. */
  before?: PictureFile;
  latest: PictureFile;
}

/** The pictures that belong with a result: the latest of each subject, from the run and then its children. */
export function galleryOf(tree: RunTree): Exhibit[] {
  return runsOf(tree)
    .flatMap(firstAndLatest)
    .map(({ before, latest }, index) => ({
      subject: latest.subject,
      before: before && named(before, index, '-before'),
      latest: named(latest, index, before ? '-after' : ''),
    }));
}

export function filesOfGallery(gallery: Exhibit[]): PictureFile[] {
  return gallery.flatMap(({ before, latest }) => (before ? [before, latest] : [latest]));
}

function firstAndLatest({ calls, change }: RunState): { before?: Picture; latest: Picture }[] {
  const subjects = new Map<string, { before?: Picture; latest: Picture }>();
  let hasEdited = false;
  for (const { result, patch } of calls) {
    const isUntouched = !hasEdited && patch === calls[0]?.patch;
    for (const subject of result?.withdrawn ?? []) subjects.delete(subject);
    for (const picture of result?.pictures ?? []) {
      const isBefore = picture.role === 'before' || (picture.role === 'preview' && isUntouched);
      const { before } = subjects.get(picture.subject) ?? { before: isBefore ? picture : undefined };
      subjects.set(picture.subject, { before, latest: picture });
    }
    hasEdited ||= result?.diff !== undefined;
  }
  return [...subjects.values()].map(({ before, latest }) =>
    change?.files.length && before?.base64 !== latest.base64 ? { before, latest } : { latest },
  );
}

function named(picture: Picture, index: number, suffix: string): PictureFile {
  const words = picture.subject.toLowerCase().match(/[a-z0-9]+/g) ?? ['picture'];
  const extension = picture.mediaType === 'image/jpeg' ? 'jpg' : 'png';
  return { ...picture, name: `${index + 1}-${words.join('-').slice(0, 60)}${suffix}.${extension}` };
}
