import { randomUUID } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Config } from './git.ts';

/** What every git folder of one repository has to agree on. */
export interface History {
  objectFormat: string;
  /** The contents of a shallow clone's `shallow` file. */
  shallow?: string;
}

export interface Layout extends History {
  /** Object folders to borrow from. */
  alternates: string[];
  head?: string;
  config?: Config;
  /** Lines of an ignore file. */
  excludes?: string[];
  /** Lets `.gitattributes` convert line endings, as the git of a folder's owner does. */
  convertsText?: boolean;
}

/** `info/attributes` outranks a repository's own, which could otherwise run a filter or hide a diff. */
const NO_DRIVERS = '* -filter !diff !merge\n';
const NO_CONVERSION = '* -text -eol -ident -working-tree-encoding\n';

/** Makes or updates a git folder. It is quicker than `git init`, copies no template, and is safe to race. */
export function layOut(directory: string, layout: Layout): void {
  mkdirSync(join(directory, 'refs'), { recursive: true });
  mkdirSync(join(directory, 'objects', 'pack'), { recursive: true });
  const files = {
    config: configFile({
      'core.repositoryFormatVersion': layout.objectFormat === 'sha1' ? '0' : '1',
      ...(layout.objectFormat !== 'sha1' && { 'extensions.objectFormat': layout.objectFormat }),
      ...layout.config,
    }),
    'objects/info/alternates': lines(layout.alternates),
    'info/attributes': layout.convertsText ? NO_DRIVERS : NO_DRIVERS + NO_CONVERSION,
    'info/exclude': lines(layout.excludes ?? []),
    ...(layout.shallow !== undefined && { shallow: layout.shallow }),
    HEAD: `${layout.head ?? 'ref: refs/heads/main'}\n`,
  };
  for (const [name, content] of Object.entries(files)) replaceFile(join(directory, name), content);
  if (layout.shallow === undefined) rmSync(join(directory, 'shallow'), { force: true });
}

/** Git rereads files that are as new as the index, so a copy has to keep the original's time. */
export function copyIndex(source: string, destination: string): void {
  const { atime, mtime } = statSync(source);
  copyFileSync(source, destination);
  utimesSync(destination, atime, mtime);
}

function replaceFile(path: string, content: string): void {
  if (existsSync(path) && readFileSync(path, 'utf8') === content) return;
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, path);
}

function configFile(config: Config): string {
  return lines(
    Object.entries(config).map(([key, value]) => {
      const [section, name] = key.split('.');
      return `[${section}]\n\t${name} = ${JSON.stringify(value)}`;
    }),
  );
}

function lines(values: string[]): string {
  return values.map((value) => `${value}\n`).join('');
}
