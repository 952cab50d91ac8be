import type { Line } from './line-reader.ts';
import { shapeOf } from './signal.ts';

const CAPACITY = 24_000;
const HEAD = 20;
const TAIL = 4_000;
const ANCHORS = 200;
const BEFORE = 10;
const AFTER = 30;

/** Bounds memory: when a log outgrows it, only the start, the end and the likeliest failures stay. */
export class Shortlist {
  lines: Line[] = [];

  add(line: Line): void {
    if (this.lines.push(line) >= CAPACITY) this.#thin();
  }

  #thin(): void {
    const kept = new Uint8Array(this.lines.length).fill(1, 0, HEAD).fill(1, -TAIL);
    for (const position of anchorsOf(this.lines))
      kept.fill(1, Math.max(0, position - BEFORE), position + AFTER);
    // A slice keeps the whole block that it was cut from alive; a copy does not.
    this.lines = this.lines
      .filter((_, position) => kept[position])
      .map((line, position, { length }) =>
        position < length - TAIL ? { ...line, text: structuredClone(line.text) } : line,
      );
  }
}

/** The positions of the strongest signals, one of each shape, from both ends of the log when there are too many. */
function anchorsOf(lines: Line[]): number[] {
  const firstOfShape = new Map<string, { position: number; signal: number }>();
  for (const [position, { text, signal }] of lines.entries()) {
    if (signal === 0) continue;
    const shape = shapeOf(text);
    if (!firstOfShape.has(shape)) firstOfShape.set(shape, { position, signal });
  }
  const offCentre = (position: number): number => Math.abs(position - lines.length / 2);
  return [...firstOfShape.values()]
    .sort((a, b) => b.signal - a.signal || offCentre(b.position) - offCentre(a.position))
    .slice(0, ANCHORS)
    .map(({ position }) => position);
}
