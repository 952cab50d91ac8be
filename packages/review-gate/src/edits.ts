import { type Change, type ChangedFile, diffOf } from '@muster/events';
import type { Repository } from '@muster/workspace';

/** One file's part of a change. */
export interface Edit {
  path: string;
  status: ChangedFile['status'];
  binary: boolean;
  diff: string;
  /** Each unbroken run of added lines. */
  additions: string[][];
  removals: string[];
}

const LARGEST_TEXT = 8 * 1024 * 1024;
const ESCAPES: Record<string, string> = { a: '\u0007', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export function editsOf(change: Change): Edit[] {
  // Only a line feed ends a line of a patch, so text in a file cannot pass for a header.
  const sections = diffOf(change).split(/(?<=\n)(?=diff --git )/);
  const byPath = Map.groupBy(sections, pathOf);
  return change.files.map(({ path, status, binary }) => {
    const own = byPath.get(path) ?? [];
    const lines = own
      .flatMap((section) => section.split('\n@@ ').slice(1))
      .flatMap((hunk) => hunk.split('\n').slice(1));
    const removals = lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
    return { path, status, binary, diff: own.join(''), additions: additionsOf(lines), removals };
  });
}

/** The text of those of the files that exist and are small enough to read. */
export async function readTexts(
  repository: Repository,
  commit: string,
  paths: string[],
): Promise<Map<string, string>> {
  const files = paths.length === 0 ? [] : await repository.readFiles(commit, paths, LARGEST_TEXT);
  return new Map(files.flatMap(({ path, content }) => (content ? [[path, content.toString()]] : [])));
}

function additionsOf(lines: string[]): string[][] {
  const runs: string[][] = [];
  for (const [index, line] of lines.entries()) {
    if (!line.startsWith('+')) continue;
    if (!lines[index - 1]?.startsWith('+')) runs.push([]);
    runs.at(-1)?.push(line.slice(1));
  }
  return runs;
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
