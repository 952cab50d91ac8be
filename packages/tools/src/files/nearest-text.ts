const WORD = /[\p{L}\p{N}_]+/gu;

/** The index at which `wanted` lines up best with `lines`. It is only ever shown, never edited. */
export function nearestStart(lines: string[], wanted: string[]): number | undefined {
  const rowOfWord = new Map(wanted.flatMap((line, row) => wordsOf(line).map((word) => [word, row] as const)));
  const votes = new Map<number, number>();
  for (const [index, line] of lines.entries()) {
    for (const word of wordsOf(line)) {
      const row = rowOfWord.get(word);
      if (row !== undefined) votes.set(index - row, (votes.get(index - row) ?? 0) + word.length);
    }
  }
  const [best] = [...votes].sort(([, a], [, b]) => b - a);
  return best && Math.max(0, best[0]);
}

function wordsOf(line: string): string[] {
  return [...new Set(line.match(WORD))];
}
