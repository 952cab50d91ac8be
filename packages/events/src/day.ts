export const DAY_MS = 86_400_000;

/** The UTC day of a time, counted from 1970. */
export function dayOf(time: number): number {
  return Math.floor(time / DAY_MS);
}
