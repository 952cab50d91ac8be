import { distance } from 'fastest-levenshtein';

/** One form for `allowed-tools`, `allowedTools` and `Allowed_Tools`. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_\p{Pd}\p{Cf}]/gu, '');
}

/** Turns a table of meaning to spellings into a look-up from folded spelling to meaning. */
export function bySpelling<Meaning extends string>(table: Record<Meaning, string[]>): Map<string, Meaning> {
  const meanings = Object.keys(table) as Meaning[];
  return new Map(
    meanings.flatMap((meaning) =>
      [meaning, ...table[meaning]].map((spelling) => [fold(spelling), meaning] as const),
    ),
  );
}

/** Whether `typed` is one slip from `word`, or two for a long word. Both are folded. */
export function isSlipOf(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 2) return false;
  const edits = distance(typed, word);
  return edits === 1 || (edits === 2 && (word.length >= 8 || lettersOf(typed) === lettersOf(word)));
}

function lettersOf(word: string): string {
  return word.split('').sort().join('');
}
