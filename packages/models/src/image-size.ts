import type { Image } from '@muster/events';

const JPEG_FILL = 0xff;
/** Markers C0 to CF start a frame, but for these three. */
const NOT_FRAMES = new Set([0xc4, 0xc8, 0xcc]);

/** In pixels, from a PNG's or a JPEG's header. Zero for anything else. */
export function longestSideOf({ mediaType, base64 }: Image): number {
  if (mediaType === 'image/jpeg') return longestSideOfJpeg(Buffer.from(base64, 'base64'));
  const header = Buffer.from(base64.slice(0, 32), 'base64');
  if (mediaType !== 'image/png' || header.length < 24) return 0;
  return Math.max(header.readUInt32BE(16), header.readUInt32BE(20));
}

/** Goes from segment to segment, since the metadata may hold a thumbnail with a frame of its own. */
function longestSideOfJpeg(bytes: Buffer): number {
  for (let at = 2; at + 9 <= bytes.length;) {
    const marker = bytes.readUInt8(at + 1);
    if (marker >> 4 === 0xc && !NOT_FRAMES.has(marker))
      return Math.max(bytes.readUInt16BE(at + 5), bytes.readUInt16BE(at + 7));
    at += marker === JPEG_FILL ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return 0;
}
