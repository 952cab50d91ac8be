import type { Line } from './line-reader.ts';
import { salienceOf } from './salience.ts';

const CAPACITY = 32_000;
const HEAD = 100;
const TAIL = 2_000;
const FAILURES = 100;
const BEFORE = 10;
const AFTER = 40;

/** Bounds memory: when a log outgrows it, only the start, the end and the likeliest failures stay. */
export class Shortlist {
  lines: Line[] = [];

  add(line: Line): void {
    if (this.lines.push(line) >= CAPACITY) this.#thin();
  }

  #thin(): void {
    const kept = new Uint8Array(this.lines.length).fill(1, 0, HEAD);
    for (const at of likeliestFailures(this.lines)) kept.fill(1, Math.max(0, at - BEFORE), at + AFTER);
    const earlier = this.lines.slice(0, -TAIL).filter((_, at) => kept[at]);
    // A sliced string keeps alive the whole block that it was cut from; a copy does not.
    this.lines = [...structuredClone(earlier), ...this.lines.slice(-TAIL)];
  }
}

function likeliestFailures(lines: Line[]): number[] {
  return [...salienceOf(lines).entries()]
    .filter(([, salience]) => salience > 0)
    .sort(([, a], [, b]) => b - a)
    .slice(0, FAILURES)
    .map(([at]) => at);
}
