import { appendFileSync, existsSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { join } from 'node:path';
import { despiteFifos } from '../folder/despite-fifos.ts';
import { Folder, type Item } from '../folder/folder.ts';
import type { Git } from '../git/git.ts';
import { copyIndex } from '../git/layout.ts';
import { ignoreRule, joinRecords, type RawPath, splitRecords } from '../raw-path.ts';

/** How a folder differs from its index. */
export interface Scan {
  changed: RawPath[];
  untracked: RawPath[];
  /** A wholly ignored folder is listed once. */
  ignored: RawPath[];
}

/** What each path holds. Undefined is a deletion. */
export type Items = Map<RawPath, Item | undefined>;

/** Never part of a change, whether or not the repository remembered to ignore them. */
export const CACHES = [
  'node_modules/',
  '.venv/',
  '__pycache__/',
  '*.egg-info/',
  '.pytest_cache/',
  '.mypy_cache/',
  '.ruff_cache/',
  '.hypothesis/',
  '.tox/',
  '.nyc_output/',
  '.gradle/',
  '.coverage',
  '.eslintcache',
  '*.tsbuildinfo',
  '.DS_Store',
];

// Git starts no other git inside a nested repository as long as submodules are ignored.
const STATUS_COMMAND = [
  'status',
  '--porcelain',
  '-z',
  '-uall',
  '--ignored=matching',
  '--ignore-submodules=all',
  '--no-renames',
];
const PLACEHOLDER = '.muster-placeholder';

/**
 * A folder and Muster's private index of it. Git only ever says which paths differ. Contents go through
 * `Folder` and a staging folder, because git would follow a link that a command swapped in while it read.
 */
export class WorkTree {
  readonly folder: Folder;
  readonly git: Git;
  /** True where git may store a file with other line endings than it has on disk. */
  readonly convertsText: boolean;

  constructor(directory: string, git: Git, convertsText = false) {
    this.convertsText = convertsText;
    this.folder = new Folder(directory);
    this.git = git.with({ GIT_WORK_TREE: this.folder.path });
  }

  get indexFile(): string {
    return join(this.git.directory, 'index');
  }

  get excludeFile(): string {
    return join(this.git.directory, 'info', 'exclude');
  }

  exclude(paths: string[]): void {
    appendFileSync(this.excludeFile, paths.map((path) => `${ignoreRule(path)}\n`).join(''));
  }

  async scan(): Promise<Scan> {
    const first = await this.#status(this.git);
    let nested = [
      ...first.changed.filter((path) => this.folder.stat(path)?.isDirectory()),
      ...nestedIn(first),
    ];
    if (nested.length === 0) return first;

    // Git treats a nested repository as an ordinary folder once the index has a file in it.
    return this.#withIndexCopy(async (git) => {
      const sha = await git.text(['hash-object', '--stdin']);
      let scan = first;
      for (let depth = 0; nested.length > 0 && depth < 20; depth++) {
        const records = nested.map((path) => `100644 ${sha}\t${path}/${PLACEHOLDER}`);
        await git.run(['update-index', '-z', '--index-info'], { input: joinRecords(records) });
        scan = await this.#status(git);
        nested = nestedIn(scan);
      }
      return { ...scan, changed: first.changed };
    });
  }

  /** The untracked folders that hold nothing tracked. */
  async newFolders(): Promise<RawPath[]> {
    const args = ['ls-files', '-z', '--others', '--directory', '--no-empty-directory', '--exclude-standard'];
    const paths = splitRecords(await despiteFifos(this.folder, (signal) => this.git.run(args, { signal })));
    return foldersAmong(paths);
  }

  read(paths: RawPath[]): Items {
    return new Map(paths.map((path) => [path, this.folder.get(path)]));
  }

  /** The tree of `base`, or else of the index, with these items in it. */
  async record(items: Items, base?: string): Promise<string> {
    const present = [...items.keys()].filter((path) => items.get(path));
    const absent = [...items.keys()].filter((path) => !items.get(path));
    return this.withStaging(async (git, staging) => {
      if (base) await git.run(['read-tree', base]);
      for (const [path, item] of items) if (item) staging.put(path, item);
      const update = (flags: string[], paths: RawPath[]): Promise<Buffer> =>
        git.run(['update-index', ...flags, '-z', '--stdin'], { input: joinRecords(paths) });
      if (absent.length > 0) await update(['--force-remove'], absent);
      if (present.length > 0) await update(['--add', '--replace'], present);
      return git.text(['write-tree']);
    });
  }

  /** Lends a copy of the index, and an empty folder for git to work in. */
  async withStaging<Result>(use: (git: Git, staging: Folder) => Promise<Result>): Promise<Result> {
    await using staging = await mkdtempDisposable(join(this.git.directory, 'staging-'));
    return await this.#withIndexCopy((git) =>
      use(git.with({ GIT_WORK_TREE: staging.path }), new Folder(staging.path)),
    );
  }

  #withIndexCopy<Result>(use: (git: Git) => Promise<Result>): Promise<Result> {
    return this.git.withIndex((git, file) => {
      if (existsSync(this.indexFile)) copyIndex(this.indexFile, file);
      return use(git);
    });
  }

  async #status(git: Git): Promise<Scan> {
    const scan: Scan = { changed: [], untracked: [], ignored: [] };
    for (const record of splitRecords(
      await despiteFifos(this.folder, (signal) => git.run(STATUS_COMMAND, { signal })),
    )) {
      const [state, path] = [record[1], record.slice(3)];
      if (state === '!') scan.ignored.push(path.replace(/\/$/, ''));
      else if (state === '?') scan.untracked.push(path);
      else if (state !== ' ') scan.changed.push(path);
    }
    return scan;
  }
}

function nestedIn(scan: Scan): RawPath[] {
  return foldersAmong(scan.untracked);
}

function foldersAmong(paths: RawPath[]): RawPath[] {
  return paths.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
}
