import type { Change } from './change.ts';

const LONGEST_BINARY = 2000;
const ESCAPES: Record<string, string> = { a: '\u0007', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The patch as people and models read it. */
export function diffOf(change: Change): string {
  return Buffer.from(change.patch, 'base64').toString();
}

/** Without the encoded content of large binary files, which would crowd out the rest. */
export function readableDiffOf(change: Change): string {
  return sectionsOf(change)
    .map((section) => {
      const start = section.indexOf('\nGIT binary patch\n');
      const isLarge = start !== -1 && section.length > LONGEST_BINARY;
      return isLarge ? `${section.slice(0, start)}\nBinary content, not shown\n` : section;
    })
    .join('');
}

/** A path has two sections when its type changes, as from a file to a link. */
export function diffsByPath(change: Change): Map<string, string[]> {
  return Map.groupBy(sectionsOf(change), pathOf);
}

/** Only a line feed ends a line of a patch, so text in a file cannot pass for a header. */
function sectionsOf(change: Change): string[] {
  return diffOf(change).split(/(?<=\n)(?=diff --git )/);
}

/** A change has no renames, so a header is the same path twice. Git quotes an unusual one as C would. */
function pathOf(section: string): string {
  const both = section.slice('diff --git '.length, section.indexOf('\n'));
  const name = both.slice((both.length + 1) / 2);
  if (!name.startsWith('"')) return name.slice('b/'.length);
  const bytes = Buffer.from(name.slice('"b/'.length, -1))
    .toString('latin1')
    .replace(/\\(?:([0-7]{3})|(.))/g, (_, octal: string | undefined, letter: string) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
