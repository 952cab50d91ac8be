import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MusterError } from '@muster/events';
import { type Execution, execute } from '../execute.ts';
import { unlessMissing } from '../folder/folder.ts';
import { fromRaw, ignoreRule, type RawPath, splitRecords } from '../raw-path.ts';
import type { SearchMatch } from '../workspace.ts';
import type { Location } from './locate.ts';

export interface Walk {
  start: Location;
  ignored: RawPath[];
  scratch: string;
  signal: AbortSignal;
}

interface Message {
  type: string;
  data: { path: { text: string }; lines: { text?: string; bytes?: string }; line_number: number };
}

const LIMIT_SECONDS = 60;

/**
 * The files that ripgrep lists, sorted. They are only candidates, since a command may swap a link in during
 * the walk. Git says what is ignored, because ripgrep would read a `.gitignore` that is a link to anywhere.
 */
export async function walk({ start, ignored, scratch, signal }: Walk, args: string[]): Promise<Location[]> {
  const rules = join(scratch, `ignore-${randomUUID()}`);
  await writeFile(rules, ['.git', ...ignored.map((path) => ignoreRule(fromRaw(path)))].join('\n'));
  try {
    const options = ['--null', '--hidden', '--no-ignore', '--ignore-file', rules, ...args];
    const output = await ripgrep([...options, '--', `./${fromRaw(start.inner)}`], {
      cwd: start.folder.path,
      signal,
    });
    const mount = start.path
      .slice(0, start.path.length - fromRaw(start.inner).length)
      .replace(/(?<=[^/])$/, '/');
    return splitRecords(output)
      .map((record) => record.slice('./'.length))
      .sort()
      .map((inner) => ({ path: mount + fromRaw(inner), folder: start.folder, inner }));
  } finally {
    await rm(rules, { force: true });
  }
}

/** Ripgrep is handed open files and no names, so every line that it gives is from inside the workspace. */
export async function matchLines(
  candidates: Location[],
  args: string[],
  signal: AbortSignal,
): Promise<SearchMatch[]> {
  const files: number[] = [];
  const paths = new Map<string, string>();
  try {
    for (const { path, folder, inner } of candidates) {
      const file = unlessMissing(() => folder.open(inner));
      if (file === undefined) continue;
      files.push(file);
      if (fstatSync(file).isFile()) paths.set(`/dev/fd/${files.length + 2}`, path);
    }
    if (paths.size === 0) return [];
    const output = await ripgrep(['--json', '--threads=1', ...args, '--', ...paths.keys()], {
      files,
      signal,
    });
    return output
      .toString()
      .trimEnd()
      .split('\n')
      .flatMap((line) => matchIn(JSON.parse(line) as Message, paths));
  } finally {
    for (const file of files) closeSync(file);
  }
}

function matchIn({ type, data }: Message, paths: Map<string, string>): SearchMatch[] {
  if (type !== 'match' && type !== 'context') return [];
  const text = data.lines.text ?? Buffer.from(data.lines.bytes ?? '', 'base64').toString();
  const path = paths.get(data.path.text) ?? '';
  return [{ path, line: data.line_number, text: text.replace(/\r?\n$/, ''), matched: type === 'match' }];
}

async function ripgrep(
  args: string[],
  execution: Omit<Execution, 'env'> & { signal: AbortSignal },
): Promise<Buffer> {
  const { rgPath } = await import('@vscode/ripgrep');
  const timeout = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  const signal = AbortSignal.any([execution.signal, timeout]);
  try {
    // With these flags, all that is left to complain of is the pattern.
    const quiet = ['--no-config', '--no-messages'];
    const { output, errors } = await execute(rgPath, [...quiet, ...args], { ...execution, env: {}, signal });
    if (errors !== '') throw new MusterError(`The pattern is not valid: ${errors.replace(/^rg: /, '')}`);
    return output;
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw new MusterError(`The search took over ${LIMIT_SECONDS} s. Give it a narrower path.`);
  }
}
