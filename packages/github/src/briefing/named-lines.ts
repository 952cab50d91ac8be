import { posix } from 'node:path';
import { shortSha, untrusted } from '@muster/events';
import type { Repository } from '@muster/workspace';
import { bytesOf } from './section.ts';

const MOST_PLACES = 3;
const LINES_AROUND = 8;
const LARGEST_FILE = 1024 * 1024;
const LONGEST_LINE = 200;
/** `path:12`, `path(12,` and Python's `"path", line 12`. */
const PLACE = /(?<![\w./\\-])([\w./\\-]{1,300}\.\w{1,10})(?::|\(|", line )(\d+)/g;

/** The source around the first few places that the failures name. */
export async function describeNamedLines(
  repository: Repository,
  { commit, failures, folder = '' }: { commit: string; failures: string; folder?: string },
  room: number,
): Promise<string | undefined> {
  const named = [...failures.matchAll(PLACE)].filter(
    ([, path = '']) => !/node_modules|site-packages/.test(path),
  );
  if (named.length === 0) return undefined;

  const files = new Set(await repository.listFiles(commit));
  const places = new Map<string, number>();
  for (const [, spelled = '', line] of named) {
    if (places.size === MOST_PLACES) break;
    const path =
      inRepository(posix.join(folder, spelled), files) ??
      inRepository(spelled, files) ??
      inMember(spelled, files);
    if (path) places.getOrInsert(path, Number(line));
  }
  if (places.size === 0) return undefined;

  const excerpts = (await repository.readFiles(commit, [...places.keys()], LARGEST_FILE)).flatMap(
    ({ path, content }) =>
      content && !content.includes(0)
        ? [`${path}\n${excerpt(content.toString(), places.get(path) ?? 1)}`]
        : [],
  );
  const shown = excerpts.filter((_, index) => bytesOf(...excerpts.slice(0, index + 1)) <= room);
  return shown.length > 0
    ? `## Lines that CI names, at ${shortSha(commit)}\n\n${untrusted(shown.join('\n\n'))}`
    : undefined;
}

/** A log's paths start wherever its runner kept the checkout. */
function inRepository(spelled: string, files: Set<string>): string | undefined {
  const parts = spelled.split(/[/\\]/);
  return parts.map((_, from) => parts.slice(from).join('/')).find((path) => files.has(path));
}

/** In a monorepo a test runner gives paths from its own package. */
function inMember(spelled: string, files: Set<string>): string | undefined {
  const [only, ...others] = files.values().filter((path) => path.endsWith(`/${posix.normalize(spelled)}`));
  return others.length === 0 ? only : undefined;
}

function excerpt(text: string, line: number): string {
  const first = Math.max(1, line - LINES_AROUND);
  return text
    .trimEnd()
    .split(/\r?\n/)
    .slice(first - 1, line + LINES_AROUND)
    .map((source, index) => `${first + index} ${source.slice(0, LONGEST_LINE)}`)
    .join('\n');
}
