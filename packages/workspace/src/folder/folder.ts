import * as fs from 'node:fs';
import { posix } from 'node:path';
import { codeOf } from '@muster/events';
import { ancestorsOf, bytesOf, type RawPath } from '../raw-path.ts';

/** All that git records about a path. */
export type Item = { content: Buffer; executable: boolean } | { target: Buffer };

const { O_RDONLY, O_WRONLY, O_CREAT, O_DIRECTORY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;
const ON_LINUX = process.platform === 'linux';
/** macOS has no `/proc`, but has a flag, O_NOFOLLOW_ANY, that refuses a link anywhere in a path. */
const NO_LINKS = ON_LINUX ? O_NOFOLLOW : 0x2000_0000;

/**
 * A host folder that a command may be changing at this very moment. No link in it is ever followed: each
 * step of a path is opened from the descriptor of the step before, so there is no gap between check and use.
 * The calls are synchronous because each takes microseconds, far less than a trip through the thread pool.
 */
export class Folder {
  readonly path: string;

  constructor(path: string) {
    this.path = fs.realpathSync(path);
  }

  /** Undefined when nothing is there, or the way there is through a link or a file. */
  stat(path: RawPath): fs.BigIntStats | undefined {
    return unlessMissing(() => this.#at(path, (place) => fs.lstatSync(place, { bigint: true })));
  }

  readLink(path: RawPath): Buffer {
    return this.#at(path, (place) => fs.readlinkSync(place, 'buffer'));
  }

  list(path: RawPath): RawPath[] {
    return (
      unlessMissing(() => this.#in(path, false, (place) => fs.readdirSync(bytesOf(place), 'latin1'))) ?? []
    );
  }

  /** Never waits, not even for a FIFO. The caller closes the descriptor. */
  open(path: RawPath, flags: number = O_RDONLY): number {
    const create = (flags & O_CREAT) !== 0;
    return this.#at(path, (place) => fs.openSync(place, flags | O_NONBLOCK | NO_LINKS), create);
  }

  withFile<Result>(path: RawPath, flags: number, use: (file: number, stats: fs.Stats) => Result): Result {
    const file = this.open(path, flags);
    try {
      return use(file, fs.fstatSync(file));
    } finally {
      fs.closeSync(file);
    }
  }

  /** Undefined for anything that git does not record. */
  get(path: RawPath): Item | undefined {
    const found = this.stat(path);
    if (found?.isSymbolicLink()) return { target: this.readLink(path) };
    if (!found?.isFile()) return undefined;
    return unlessMissing(() =>
      this.withFile(path, O_RDONLY, (file, stats) =>
        stats.isFile()
          ? { content: fs.readFileSync(file), executable: (stats.mode & 0o100) !== 0 }
          : undefined,
      ),
    );
  }

  /** Replaces whatever file or link is there. A file keeps its permissions, apart from being executable. */
  put(path: RawPath, item: Item): void {
    const found = this.stat(path);
    if (found?.isDirectory()) this.#at(path, (place) => fs.rmdirSync(place));
    else if (found && !(found.isFile() && 'content' in item)) this.#at(path, (place) => fs.unlinkSync(place));

    if ('target' in item) {
      this.#at(path, (place) => fs.symlinkSync(item.target, place), true);
      return;
    }
    this.withFile(path, O_WRONLY | O_CREAT, (file, { mode }) => {
      fs.ftruncateSync(file);
      fs.writeFileSync(file, item.content);
      if (item.executable === ((mode & 0o100) !== 0)) return;
      fs.fchmodSync(file, item.executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
    });
  }

  /** Removes a file or link, and the folders that this leaves empty. */
  remove(path: RawPath): void {
    if (this.stat(path)?.isDirectory() !== false) return;
    this.#at(path, (place) => fs.unlinkSync(place));
    for (const parent of ancestorsOf(path).reverse()) {
      if (this.list(parent).length > 0) return;
      this.#at(parent, (place) => fs.rmdirSync(place));
    }
  }

  #at<Result>(path: RawPath, use: (place: Buffer) => Result, create = false): Result {
    if (path === '') return use(Buffer.from(this.path));
    const [name = ''] = stepsOf(posix.basename(path));
    return this.#in(ancestorsOf(path).at(-1) ?? '', create, (place) => use(bytesOf(`${place}/${name}`)));
  }

  #in<Result>(path: RawPath, create: boolean, use: (place: RawPath) => Result): Result {
    const opened: number[] = [];
    let place = Buffer.from(this.path).toString('latin1');
    try {
      for (const name of stepsOf(path)) {
        const next = bytesOf(`${place}/${name}`);
        if (create && !fs.lstatSync(next, { throwIfNoEntry: false })) fs.mkdirSync(next);
        opened.push(fs.openSync(next, O_RDONLY | O_DIRECTORY | NO_LINKS));
        place = ON_LINUX ? `/proc/self/fd/${opened.at(-1)}` : `${place}/${name}`;
      }
      return use(place);
    } finally {
      for (const folder of opened) fs.closeSync(folder);
    }
  }
}

export function unlessMissing<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

function stepsOf(path: RawPath): RawPath[] {
  const steps = path.split('/').filter((name) => name !== '');
  if (steps.includes('..')) throw new Error(`The path ${path} leaves its folder.`);
  return steps;
}
