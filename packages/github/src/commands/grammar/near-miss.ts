import { distance } from 'fastest-levenshtein';

/** The name that a word is a slip of the fingers away from. */
export function nearMiss(word: string, names: Iterable<string>): string | undefined {
  if (word.length < 4 || word.length > 64) return undefined;
  let twoAway: string | undefined;
  for (const name of names) {
    if (Math.abs(name.length - word.length) > 2) continue;
    const slips = distance(word, name);
    if (slips <= 1) return name;
    if (slips === 2 && (word.length >= 8 || lettersOf(word) === lettersOf(name))) twoAway ??= name;
  }
  return twoAway;
}

function lettersOf(word: string): string {
  return word.split('').sort().join('');
}
