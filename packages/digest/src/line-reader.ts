import { plainText } from './plain-text.ts';
import { type Signal, signalOf, STRONG } from './signal.ts';

/** A cleaned line, or one piece of a very long one. */
export interface Line {
  /** Counts pieces, so neighbours differ by one. */
  index: number;
  /** The line's number in the input, which its pieces share. */
  number: number;
  text: string;
  signal: Signal | undefined;
  /** The piece before belongs to the same line. */
  resumes: boolean;
  /** The next piece belongs to the same line. */
  continues: boolean;
}

const BLOCK_LENGTH = 1 << 16;
const PIECE_LENGTH = 600;
/** A piece's signal is read a little past its end, in case the cut splits the telling word. */
const PIECE_OVERLAP = 24;

/** Turns text into lines as a terminal would show them. How the text is chunked makes no difference. */
export class LineReader {
  readonly #accept: (line: Line) => void;
  #pending = '';
  #index = 0;
  #lines = 0;
  #midLine = false;

  constructor(accept: (line: Line) => void) {
    this.#accept = accept;
  }

  write(text: string): void {
    this.#pending += text;
    while (this.#pending.length > BLOCK_LENGTH) {
      const block = this.#pending.slice(0, BLOCK_LENGTH);
      const end = block.lastIndexOf('\n') + 1 || block.lastIndexOf(' ') + 1 || BLOCK_LENGTH;
      this.#readBlock(block.slice(0, end));
      this.#pending = this.#pending.slice(end);
    }
  }

  /** Returns the number of lines. */
  end(): number {
    if (this.#pending) this.#readBlock(this.#pending.endsWith('\n') ? this.#pending : `${this.#pending}\n`);
    return this.#lines;
  }

  #readBlock(block: string): void {
    const texts = plainText(block).split('\n');
    const unfinished = texts.pop();
    for (const text of texts) {
      this.#readLine(withoutProgress(text), false);
      this.#lines += 1;
    }
    if (unfinished) this.#readLine(withoutProgress(unfinished), true);
  }

  #readLine(text: string, unfinished: boolean): void {
    let start = 0;
    do {
      const end = start + PIECE_LENGTH;
      const continues = unfinished || end < text.length;
      this.#accept({
        index: this.#index++,
        number: this.#lines + 1,
        text: text.slice(start, end),
        signal: signalOf(text.slice(start, end + PIECE_OVERLAP), this.#midLine || continues),
        resumes: this.#midLine,
        continues,
      });
      this.#midLine = continues;
      start = end;
    } while (start < text.length);
  }
}

/** Of text overwritten after a carriage return, only what reports a failure is worth keeping. */
function withoutProgress(text: string): string {
  if (!text.includes('\r')) return text;
  const frames = text.split('\r').filter((frame) => frame.trim());
  const last = frames.pop() ?? '';
  return [...frames.filter((frame) => signalOf(frame)?.strength === STRONG), last].join(' ');
}
