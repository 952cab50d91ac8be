import { distance } from 'fastest-levenshtein';

/** One form for `allowed-tools`, `allowedTools` and `Allowed_Tools`. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_\p{Pd}\p{Cf}]/gu, '');
}

/** Whether two spellings are one slip apart, or two when the letters are only swapped or the `second` is long. */
export function isSlipOf(first: string, second: string): boolean {
  if (Math.abs(first.length - second.length) > 2) return false;
  const edits = distance(first, second);
  return edits === 1 || (edits === 2 && (second.length >= 8 || lettersOf(first) === lettersOf(second)));
}

/** The name that a typed word is the fewest slips of the fingers away from. */
export function nearMiss(typed: string, names: Iterable<string>): string | undefined {
  if (typed.length < 4 || typed.length > 64) return undefined;
  const near = [...names].filter((name) => isSlipOf(name, typed));
  return near.find((name) => distance(typed, name) === 1) ?? near[0];
}

function lettersOf(word: string): string {
  return word.split('').sort().join('');
}
