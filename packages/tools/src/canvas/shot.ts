import { clip, MusterError, type Picture } from '@muster/events';
import type { Rendering } from '../web/chromium.ts';
import { joinLines } from '../shared/wording.ts';
import { PROJECT_ORIGIN } from './render-file.ts';

const MOST_LISTED = 8;

/** A rendering's picture, and in words whatever the picture would not show. */
export function shotOf(
  { picture, failure, requests, errors }: Rendering,
  { subject, role }: Pick<Picture, 'subject' | 'role'>,
): { picture: Picture; size: string; notes: string } {
  if (!picture) throw new MusterError(`${subject} did not load (${failure}).`);
  const { image, width, height, pageWidth = 0, pageHeight = 0 } = picture;
  const missing = requests
    .filter(({ url, error, status = 0 }) => (error || status >= 400) && !url.endsWith('/favicon.ico'))
    .map(({ url }) => url.replace(`${PROJECT_ORIGIN}/`, ''));
  const notes = joinLines(
    pageHeight > height && `The page is ${pageHeight} pixels tall, and the picture shows its top.`,
    pageWidth > width &&
      `The page overflows sideways: it is ${pageWidth} pixels wide in a window of ${width}.`,
    missing.length > 0 && `Did not load: ${firstFew(missing)}`,
    errors.length > 0 && `Errors: ${firstFew(errors)}`,
  );
  return { picture: { ...image, subject, role }, size: `${width}×${height}`, notes };
}

function firstFew(items: string[]): string {
  return [...new Set(items)]
    .slice(0, MOST_LISTED)
    .map((item) => clip(item, 200))
    .join('; ');
}
