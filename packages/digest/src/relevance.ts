import type { Line } from './line-reader.ts';
import { shapeOf } from './signal.ts';

/** How likely each line is to help explain the failure. */
export function relevanceOf(lines: Line[]): number[] {
  const counts = new Map<string, number>();
  const novelty = lines.map(({ text }) => {
    const shape = shapeOf(text);
    counts.set(shape, (counts.get(shape) ?? 0) + 1);
    return 1 / (counts.get(shape) ?? 1);
  });
  const signals = lines.map(({ signal }, position) => signal * (novelty[position] ?? 1));
  const after = spread(signals, 0.9);
  const before = spread(signals.toReversed(), 0.7).reverse();
  return lines.map((_, position) => {
    const tail = 0.5 * 0.98 ** (lines.length - position);
    const near = Math.max(after[position] ?? 0, before[position] ?? 0);
    return (near + tail) * (novelty[position] ?? 1) ** 0.3;
  });
}

function spread(values: number[], decay: number): number[] {
  let carried = 0;
  return values.map((value) => (carried = Math.max(value, carried * decay)));
}
