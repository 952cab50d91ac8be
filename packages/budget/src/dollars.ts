import type { Micros } from '@muster/events';

/** Cents from a dollar up, and tenths of a cent below it: $2.00, $0.50, $0.043. Spending never shows as nothing. */
export function formatDollars(micros: Micros): string {
  if (micros >= 1_000_000) return `$${(Math.round(micros / 10_000) / 100).toFixed(2)}`;
  const thousandths = micros > 0 ? Math.max(1, Math.round(micros / 1000)) : 0;
  return `$${(thousandths / 1000).toFixed(thousandths % 10 === 0 ? 2 : 3)}`;
}
