import { posix } from 'node:path';
import { MusterError } from '@muster/events';
import picomatch from 'picomatch';
import { ancestorsOf, type RawPath } from '../raw-path.ts';
import type { Search, SearchMatch } from '../workspace.ts';
import type { Location, View } from './locate.ts';
import { matchLines, walk } from './ripgrep.ts';

export interface Searchable {
  view(): View;
  find(path: string): Promise<Location>;
  ignored(): Promise<RawPath[]>;
  scratch: string;
}

/** Keeps well under the usual limit on open files. */
const FILES_AT_ONCE = 64;

export async function glob(files: Searchable, pattern: string, signal: AbortSignal): Promise<string[]> {
  const { base, glob: rest, negated } = picomatch.scan(pattern, { unescape: true });
  if (negated) throw new MusterError('A pattern cannot start with "!". Say what to match instead.');
  const start = await files.find(base || '.');
  const found = start.folder.stat(start.inner);
  if (found?.isFile() && rest === '') return [start.path];
  if (!found?.isDirectory()) return [];

  const matches = picomatch(rest || '**', { dot: true });
  const candidates = await walkFrom(files, start, ['--files'], signal);
  return stillThere(candidates.filter(({ path }) => matches(below(start, path)))).map(({ path }) => path);
}

export async function search(
  files: Searchable,
  request: Search,
): Promise<{ matches: SearchMatch[]; more: boolean }> {
  const { pattern, limit, context = 0, signal } = request;
  if (pattern.includes('\0'))
    throw new MusterError('A pattern cannot hold a NUL character. Write it as \\x00.');
  const start = await files.find(request.path ?? '.');
  const found = start.folder.stat(start.inner);
  if (!found) throw new MusterError(`${request.path} does not exist.`);
  if (!found.isFile() && !found.isDirectory())
    throw new MusterError(`${request.path} is not a regular file.`);

  const args = ['--crlf', ...(request.ignoreCase ? ['--ignore-case'] : []), `--regexp=${pattern}`];
  const listed = found.isFile()
    ? [start]
    : await walkFrom(files, start, ['--files-with-matches', ...args], signal);
  const chosen = globFilter(start, request.glob);
  const candidates = listed.filter(({ path }) => chosen(path) && request.include(path));

  const lines: SearchMatch[] = [];
  const matched = (): SearchMatch[] => lines.filter((line) => line.matched);
  while (candidates.length > 0 && matched().length <= limit) {
    const bounds = [`--max-count=${limit + 1}`, `--context=${context}`];
    for (const line of await matchLines(candidates.splice(0, FILES_AT_ONCE), [...bounds, ...args], signal))
      lines.push(line);
  }

  const [last, firstExtra] = [matched()[limit - 1], matched()[limit]];
  if (!firstExtra) return { matches: lines, more: false };
  const kept = lines.slice(0, lines.indexOf(firstExtra));
  const end = kept.findLastIndex(({ path, line }) => path === last?.path && line <= last.line + context);
  return { matches: kept.slice(0, end + 1), more: true };
}

async function walkFrom(
  files: Searchable,
  start: Location,
  args: string[],
  signal: AbortSignal,
): Promise<Location[]> {
  const ignored = start.folder === files.view().tree ? await files.ignored() : [];
  return walk({ start, ignored, scratch: files.scratch, signal }, args);
}

/** As in an ignore file, a pattern with no slash matches a name at any depth. */
function globFilter(start: Location, pattern: string | undefined): (path: string) => boolean {
  if (!pattern) return () => true;
  if (pattern.startsWith('!')) {
    const excluded = globFilter(start, pattern.slice(1));
    return (path) => ![path, ...ancestorsOf(path)].some(excluded);
  }
  const matches = picomatch(pattern, { dot: true });
  if (!pattern.includes('/')) return (path) => matches(posix.basename(path));
  return (path) => matches(path) || matches(below(start, path));
}

function below(start: Location, path: string): string {
  return start.path === '' ? path : path.slice(start.path.length + 1);
}

/** Drops any name that the walk found by way of a link that was swapped in. */
function stillThere(candidates: Location[]): Location[] {
  const listings = new Map<RawPath, Set<RawPath>>();
  return candidates.filter(({ folder, inner }) => {
    const slash = inner.lastIndexOf('/') + 1;
    const parent = inner.slice(0, slash);
    const names = listings.getOrInsertComputed(parent, () => new Set(folder.list(parent)));
    return names.has(inner.slice(slash));
  });
}
