import type { Line } from './line-reader.ts';
import { shapeOf } from './signal.ts';

/**
 * Each line's signal, faded by repetition. Of a hundred like failures the first few and the last are news,
 * and a lone assertion stands out from any number of logged errors.
 */
export function salienceOf(lines: Line[]): number[] {
  const repeats = ordinals(lines.map(({ signal, text }) => signal && shapeOf(text)));
  // Repeats are counted apart, so that they do not bury a new message with the same keyword.
  const keywords = lines.map(({ signal }, at) => signal && (repeats[at] === 1 ? signal.keyword : 'repeat'));
  const fromStart = ordinals(keywords);
  const fromEnd = ordinals(keywords.toReversed()).reverse();
  return lines.map(({ signal }, at) => {
    if (!signal) return 0;
    const place = Math.min(fromStart[at] ?? 1, 2 * (fromEnd[at] ?? 1));
    return signal.strength * place ** -0.4 * (repeats[at] ?? 1) ** -0.7;
  });
}

/** For each key, how often it has come so far: 1 the first time. */
export function ordinals(keys: (string | undefined)[]): number[] {
  const counts = new Map<string, number>();
  return keys.map((key) => {
    if (!key) return 1;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count;
  });
}
