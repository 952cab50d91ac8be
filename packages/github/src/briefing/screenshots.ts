import { type Image, plural } from '@muster/events';
import { type Client, unlessRefused } from '../client.ts';
import { address, type Origin } from '../origin.ts';
import { imageUrls } from '../text/index.ts';

const MOST_IMAGES = 4;
/** Providers take 5 MB once it is in base64. */
const LARGEST_IMAGE = 3_750_000;
const MEDIA_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const TIMEOUT_MS = 10_000;
const MOST_REDIRECTS = 3;
/** The bucket is named in full, since anyone can make one with a similar name. */
const ATTACHMENT_HOSTS =
  /^(?:(?:private-)?user-images\.githubusercontent\.com|github-production-user-asset-6210df\.s3\.amazonaws\.com)$/;

/** A post that may hold pictures: a comment, by its id, or else the opening post. */
export interface Illustrated {
  place: Origin['message']['place'];
  id: number;
}

export function mayHoldImages(body: string): boolean {
  return /!\[|<img\b/i.test(body);
}

/** Pictures that were uploaded to the given posts. Any other address is never fetched. */
export async function findScreenshots(
  client: Client,
  origin: Origin,
  posts: Illustrated[],
): Promise<{ images: Image[]; gaps: string[] }> {
  const pages = await Promise.all(
    posts.slice(0, MOST_IMAGES).map((post) => renderedBody(client, origin, post)),
  );
  const home = new URL(origin.thread.repo.htmlUrl).origin;
  const urls = pages.flatMap((html) => imageUrls(html ?? '')).filter((url) => isAttachment(url, home));
  const downloads = await Promise.all(
    urls.slice(0, MOST_IMAGES).map((url) => download(url, home).catch(() => undefined)),
  );
  const images = downloads.filter((image) => image !== undefined);
  const skipped = plural(urls.length - images.length, 'image');
  const gap = `${skipped} could not be shown to the agent. It takes ${MOST_IMAGES} PNG, JPEG, GIF or WebP files of up to 3.7 MB each.`;
  return { images, gaps: urls.length > images.length ? [gap] : [] };
}

export function isAttachment(link: string, home: string): boolean {
  const url = URL.parse(link);
  if (url?.origin === home) return /^\/(?:user-attachments|storage)\//.test(url.pathname);
  return url?.protocol === 'https:' && url.port === '' && ATTACHMENT_HOSTS.test(url.hostname);
}

/** In a private repository, only the rendered body has addresses that are signed for download. */
async function renderedBody(
  client: Client,
  { thread }: Origin,
  { place, id }: Illustrated,
): Promise<string | null | undefined> {
  const request = { ...address(thread.repo), mediaType: { format: 'full' } };
  const { issues, pulls } = client.rest;
  const reply = {
    body: () => issues.get({ ...request, issue_number: thread.number }),
    comment: () => issues.getComment({ ...request, comment_id: id }),
    inline: () => pulls.getReviewComment({ ...request, comment_id: id }),
    review: () => pulls.getReview({ ...request, pull_number: thread.number, review_id: id }),
  }[place]();
  return (await unlessRefused<{ data: { body_html?: string | null } }>(reply))?.data.body_html;
}

async function download(url: string, home: string, redirects: number = 0): Promise<Image | undefined> {
  const response = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });
  const mediaType = response.headers.get('content-type') ?? '';
  const bytes = Number(response.headers.get('content-length') ?? Infinity);
  if (response.ok && MEDIA_TYPES.includes(mediaType) && bytes <= LARGEST_IMAGE) {
    return { mediaType, base64: Buffer.from(await response.arrayBuffer()).toString('base64') };
  }
  await response.body?.cancel();
  const location = response.headers.get('location');
  const next = location && new URL(location, url).href;
  return next && redirects < MOST_REDIRECTS && isAttachment(next, home)
    ? download(next, home, redirects + 1)
    : undefined;
}
