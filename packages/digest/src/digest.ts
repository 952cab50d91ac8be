import { choose, fitsWhole } from './choose.ts';
import { type Line, LineReader } from './line-reader.ts';
import { render } from './render.ts';
import { Shortlist } from './shortlist.ts';

export interface Digest {
  text: string;
  /** The number of lines in the input. */
  lines: number;
  /** True when nothing was left out. */
  complete: boolean;
}

interface DigestOptions {
  /** An estimate, 2,000 by default. */
  maxTokens?: number;
}

/** Cuts a log to the part that explains its failure. A short one comes back whole. */
export function digest(text: string, options: DigestOptions = {}): Digest {
  const shortlist = new Shortlist();
  const reader = new LineReader((line) => shortlist.add(line));
  reader.write(text);
  const total = reader.end();
  return summarise(shortlist.lines, total, options);
}

/** The same as `digest`, in bounded memory. */
export async function digestStream(
  source: AsyncIterable<Uint8Array | string>,
  options: DigestOptions = {},
): Promise<Digest> {
  const shortlist = new Shortlist();
  const reader = new LineReader((line) => shortlist.add(line));
  const decoder = new TextDecoder();
  for await (const chunk of source) {
    reader.write(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  }
  reader.write(decoder.decode());
  const total = reader.end();
  return summarise(shortlist.lines, total, options);
}

function summarise(lines: Line[], total: number, { maxTokens = 2_000 }: DigestOptions): Digest {
  const complete = fitsWhole(lines, maxTokens);
  return { text: render(complete ? lines : choose(lines, maxTokens), total), lines: total, complete };
}
