import { clip } from '@muster/events';

/** A part of a briefing, made to fit the bytes that it was given. */
export interface Section {
  text?: string;
  isCut: boolean;
}

export const EMPTY: Section = { isCut: false };

export function bytesOf(...texts: (string | undefined)[]): number {
  return Buffer.byteLength(texts.join(''));
}

export function clipBytes(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, Math.floor(maxBytes))));
  return clip(text, read);
}
