import { constants, ftruncateSync, readSync, type Stats, writeFileSync } from 'node:fs';
import { codeOf, MusterError } from '@muster/events';
import type { RawPath } from '../raw-path.ts';
import type { Files } from '../workspace.ts';
import { type Location, locate, type View } from './locate.ts';
import { glob, search, type Searchable } from './search.ts';

export interface FileAccess {
  view(): View;
  filled: Promise<void>;
  /** Settles once set-up and the build have ended, however they went. */
  settled(): Promise<void>;
  /** What a search of the tree leaves out. */
  ignored(): Promise<RawPath[]>;
  submodules(): Promise<RawPath[]>;
  committed: Files['committed'];
  wrote(path: RawPath, existed: boolean): void;
  /** A private folder for a search's own files. */
  scratch: string;
}

const EXPLANATIONS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'has a file where a folder should be',
  EISDIR: 'is a folder',
  ENXIO: 'is not a regular file',
  EACCES: 'has permissions that forbid this',
  ENAMETOOLONG: 'is too long a name',
  ETXTBSY: 'is a program that is running',
  ELOOP: 'changed while it was being opened',
  EINVAL: 'changed while it was being opened',
  EEXIST: 'changed while it was being opened',
};

export function openFiles(access: FileAccess): Files {
  /** Only a path that set-up may yet make has to wait for it. */
  async function find(path: string): Promise<Location> {
    await access.filled;
    const early = locate(access.view(), path);
    if (early.folder.stat(early.inner)) return early;
    await access.settled();
    return locate(access.view(), path);
  }
  const searchable: Searchable = { ...access, find: (path) => explained(path, () => find(path)) };

  return {
    resolve: (path) => explained(path, async () => (await find(path)).path || '.'),
    exists: (path) =>
      explained(path, async () => {
        const { folder, inner } = await find(path);
        return folder.stat(inner) !== undefined;
      }),
    read: (path, maxBytes) => explained(path, async () => read(await find(path), maxBytes)),
    write: (path, content) => explained(path, () => write(access, path, content)),
    committed: access.committed,
    glob: (pattern, signal) => glob(searchable, pattern, signal),
    search: (request) => search(searchable, request),
  };
}

function read({ path, folder, inner }: Location, maxBytes: number): Buffer {
  return folder.withFile(inner, constants.O_RDONLY, (file, stats) => {
    requireFile(path, stats);
    if (stats.size > maxBytes) {
      throw new MusterError(
        `${path} is too large to read: ${stats.size} bytes, where the limit is ${maxBytes}.`,
      );
    }
    const content = Buffer.alloc(stats.size);
    return content.subarray(0, readSync(file, content));
  });
}

async function write(access: FileAccess, given: string, content: Buffer): Promise<void> {
  // What a build leaves can be told from the agent's work only if the two never overlap.
  await access.settled();
  const submodules = await access.submodules();
  const view = access.view();
  const { path, folder, inner } = locate(view, given);
  if (path.toLowerCase().split('/').includes('.git')) {
    throw new MusterError(`${path} belongs to git, and cannot be written.`);
  }
  if (folder !== view.tree) {
    throw new MusterError(`${path} is an installed dependency or a command's output, and cannot be written.`);
  }
  if (submodules.some((submodule) => inner.startsWith(`${submodule}/`))) {
    throw new MusterError(`${path} is in a submodule, so it has to be changed in that repository.`);
  }
  const existed = folder.stat(inner) !== undefined;
  folder.withFile(inner, constants.O_WRONLY | constants.O_CREAT, (file, stats) => {
    requireFile(path, stats);
    access.wrote(inner, existed);
    ftruncateSync(file);
    writeFileSync(file, content);
  });
}

function requireFile(path: string, stats: Stats): void {
  if (stats.isDirectory()) throw new MusterError(`${path || '.'} is a folder.`);
  if (!stats.isFile()) throw new MusterError(`${path} is not a regular file.`);
}

/** The system's own messages name host paths, which mean nothing to an agent. */
async function explained<Result>(path: string, action: () => Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    const explanation = EXPLANATIONS[codeOf(error) ?? ''];
    throw explanation ? new MusterError(`${path} ${explanation}.`) : error;
  }
}
