import { posix } from 'node:path';
import type { Change, Citation } from '@muster/events';
import type { Repository } from '@muster/workspace';
import { readTexts } from './edits.ts';

type Reference = Omit<Citation, 'foundIn'>;

const MOST_CITATIONS = 200;
const LONGEST_PATH = 300;
const LINES = /(?<=[\p{L}\p{N}_+]):(\d{1,7})(?:[-–](\d{1,7}))?(?::\d{1,5})?(?![\p{L}\p{N}]|\.\d)/gu;
/** Quoted output names files of every kind, and makes no claim of the report's own. */
const CODE_BLOCK = /^[ >]{0,12}(`{3,}(?!.*`)|~{3,})[^]*?(?:^[ >]{0,12}\1|$(?![^]))/gm;
const NOT_OURS =
  /(?:^|\/)(?:node_modules|site-packages|dist-packages|vendor|gems|\.venv|venv|\.cargo|pkg\/mod|dist|build|target|out)\/|@v?\d|^(?:node|next|vue)\.js$/i;
const SOURCE_EXTENSION = /^\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|cpp|swift|ya?ml|json|toml)$/;

/** Checks each `path:line` in a report against git. What does not claim to be a file of the project is left out. */
export async function checkCitations(
  repository: Repository,
  { commit, change, report }: { commit: string; change?: Change; report: string },
): Promise<Citation[]> {
  const prose = report.replace(CODE_BLOCK, '');
  const matches = [...prose.matchAll(LINES)].slice(0, MOST_CITATIONS);
  if (matches.length === 0) return [];

  const changed = new Set(change?.files.map(({ path }) => path));
  const files = new Set([...(await repository.listFiles(commit)), ...changed]);
  const found = matches.flatMap((match) => referenceAt(prose, match, files) ?? []);
  const references = [...new Map(found.map((reference) => [reference.text, reference])).values()];

  const paths = [...new Set(references.map(({ path }) => path))].filter((path) => files.has(path));
  const changedPaths = paths.filter((path) => changed.has(path));
  const before = await readTexts(repository, commit, paths);
  const after =
    change && changedPaths.length > 0
      ? await readTexts(repository, await repository.commit(change), changedPaths)
      : undefined;

  return references.map((reference) => {
    if (holds(before.get(reference.path), reference)) return { ...reference, foundIn: 'commit' };
    return { ...reference, foundIn: holds(after?.get(reference.path), reference) ? 'change' : 'nowhere' };
  });
}

function referenceAt(prose: string, match: RegExpExecArray, files: Set<string>): Reference | undefined {
  const [lines, first, last] = match;
  const before = prose.slice(Math.max(0, match.index - LONGEST_PATH), match.index);
  const word = before.split(/[\s`'"<>]/).at(-1) ?? '';
  if (/^[([*_]*(?:(?!file:)\w+:\/\/|node:)|\]\(/.test(word)) return undefined;

  // A path may hold spaces and brackets, so the longest spelling that is a file wins.
  const starts = [0, ...[...before.matchAll(/[\s`'"<>([{*_=:,]/g)].map(({ index }) => index + 1)];
  const exact = starts
    .filter((start) => before[start - 1] !== '_' || !/[\p{L}\p{N}/]/u.test(before[start - 2] ?? ''))
    .map((start) => before.slice(start))
    .find((spelling) => files.has(spelling) && /[./]|file$/.test(spelling));
  const spelling = exact ?? word.split(/[([{*=:,]/).at(-1) ?? '';
  const path = exact ?? resolve(spelling.replaceAll('\\', '/'), files);
  if (path === undefined) return undefined;
  return { text: spelling + lines, path, line: Number(first), ...(last && { endLine: Number(last) }) };
}

/** The file that a shortened or absolute spelling means, or the spelling itself for a file that was made up. */
function resolve(spelling: string, files: Set<string>): string | undefined {
  const path = posix.normalize(spelling);
  const extension = posix.extname(path);
  if (!/^\.[a-z]/i.test(extension)) return undefined;
  if (files.has(path)) return path;
  if (NOT_OURS.test(path) || /^(?:\.\.|~|\/(?:usr|opt|lib)\/)/.test(path)) return undefined;
  if (path.startsWith('/')) {
    const parts = path.split('/');
    return parts.map((_, index) => parts.slice(index).join('/')).find((tail) => files.has(tail));
  }
  const [only, another] = files.values().filter((file) => file.endsWith(`/${path}`));
  if (only) return another ? undefined : only;
  return SOURCE_EXTENSION.test(extension) ? path : undefined;
}

function holds(text: string | undefined, { line, endLine = line }: Reference): boolean {
  return !!text && line >= 1 && line <= endLine && endLine <= text.replace(/\n$/, '').split('\n').length;
}
