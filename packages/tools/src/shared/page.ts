/** About 10,000 tokens. */
export const PAGE_LENGTH = 40_000;

/** The leading rows that fit one result: always at least one. */
export function firstPage(rows: string[]): string[] {
  let length = 0;
  const overflow = rows.findIndex((row) => (length += row.length + 1) > PAGE_LENGTH);
  return overflow === -1 ? rows : rows.slice(0, Math.max(overflow, 1));
}
