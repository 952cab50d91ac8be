import { choose, fitsWhole } from './choose.ts';
import { LineReader } from './line-reader.ts';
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
export function digest(text: string, options?: DigestOptions): Digest {
  const digester = new Digester();
  digester.write(text);
  return digester.end(options);
}

/** The same as `digest`, in bounded memory. */
export async function digestStream(
  source: AsyncIterable<Uint8Array | string>,
  options?: DigestOptions,
): Promise<Digest> {
  const digester = new Digester();
  const decoder = new TextDecoder();
  for await (const chunk of source) {
    digester.write(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  }
  digester.write(decoder.decode());
  return digester.end(options);
}

/** For a log that comes in pieces. It ends once. */
export class Digester {
  readonly #shortlist = new Shortlist();
  readonly #reader = new LineReader((line) => this.#shortlist.add(line));

  write(text: string): void {
    this.#reader.write(text);
  }

  end({ maxTokens = 2_000 }: DigestOptions = {}): Digest {
    const total = this.#reader.end();
    const { lines } = this.#shortlist;
    const complete = fitsWhole(lines, maxTokens);
    return { text: render(complete ? lines : choose(lines, maxTokens), total), lines: total, complete };
  }
}
