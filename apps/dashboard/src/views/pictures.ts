import { hash } from 'node:crypto';
import { galleryOf, type Image, type Picture, runsOf, type RunTree, type ToolResult } from '@muster/events';
import type { ExhibitView, PictureView } from '../api.ts';

/** An MCP server names its own images' types, and one such as SVG could hold a script. */
const INERT_TYPES = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);

export function galleryView(tree: RunTree): ExhibitView[] {
  return galleryOf(tree).map(({ subject, before, latest }) => ({
    subject,
    before: before && digestOf(before),
    latest: digestOf(latest),
  }));
}

export function picturesOf(result: ToolResult | undefined): PictureView[] {
  return inertImagesOf(result).map((image) => ({
    subject: image.role === 'before' ? `${image.subject}, before` : image.subject,
    digest: digestOf(image),
  }));
}

export function findPicture(tree: RunTree, digest: string): Image | undefined {
  return runsOf(tree)
    .flatMap(({ calls }) => calls.flatMap(({ result }) => inertImagesOf(result)))
    .find((image) => digestOf(image) === digest);
}

function inertImagesOf(result: ToolResult | undefined): (Image & Partial<Picture>)[] {
  const { images = [], pictures = [] } = result ?? {};
  return [...images, ...pictures].filter(({ mediaType }) => INERT_TYPES.has(mediaType));
}

/** A picture's address changes with its content, so an open page follows a run that redraws one. */
function digestOf({ base64 }: Image): string {
  return hash('sha256', base64).slice(0, 32);
}
