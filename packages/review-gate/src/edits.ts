import { type Change, type ChangedFile, diffsByPath } from '@muster/events';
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
export function editsOf(change: Change): Edit[] {
  const byPath = diffsByPath(change);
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
