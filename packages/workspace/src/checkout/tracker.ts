import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Change } from '@muster/events';
import type { Git } from '../git/git.ts';
import { sizeTree } from '../git/listing.ts';
import { rewriteFiles } from '../git/rewrite-files.ts';
import { changeBetween } from '../git/trees.ts';
import { ancestorsOf, bytesOf, isWithin, type RawPath } from '../raw-path.ts';
import { buildOutputAmong } from './build-output.ts';
import { CHANGE_LIMIT, enforceSizeLimit } from './size-limit.ts';
import type { Items, Scan, WorkTree } from './work-tree.ts';

/** Tells an agent's work from everything else in its folder, and looks only when something may have changed. */
export class Tracker {
  readonly #workTree: WorkTree;
  readonly #mirror: Git;
  readonly #commit: string;
  /** The tree that the index holds. */
  readonly #start: string;
  /** Files and folders that a build made. */
  readonly #made = new Set<RawPath>();
  /** Tracked files that a build changed, with what it left in them. */
  readonly #altered = new Map<RawPath, string>();
  readonly #written = new Set<RawPath>();
  #writers = 0;
  /** Absent when anything may have changed. */
  #scan?: Scan | Promise<Scan> = { changed: [], untracked: [], ignored: [] };
  #last?: { scan: Scan; digest: string; change: Change };

  constructor(workTree: WorkTree, mirror: Git, commit: string, start: string) {
    this.#workTree = workTree;
    this.#mirror = mirror;
    this.#commit = commit;
    this.#start = start;
  }

  invalidate(): void {
    this.#scan = undefined;
  }

  wrote(path: RawPath): void {
    this.#written.add(path);
    this.invalidate();
  }

  /** The usual edit, of a file that was there already, needs no new look at the rest. */
  rewrote(path: RawPath): void {
    const known = this.#scan instanceof Promise ? undefined : this.#scan;
    this.wrote(path);
    if (!known || posix.basename(path) === '.gitignore') return;
    const { changed, untracked, ignored } = known;
    const isListed =
      [...changed, ...untracked].includes(path) || ignored.some((other) => isWithin(path, other));
    this.#scan = { ...known, changed: isListed ? changed : [...changed, path] };
  }

  /** Nothing is remembered until the result is disposed of, since any file may change at any moment. */
  expectWrites(): Disposable {
    this.#writers++;
    this.invalidate();
    return { [Symbol.dispose]: () => this.#writers-- };
  }

  async whileWriting<Result>(action: () => Promise<Result>): Promise<Result> {
    using _writes = this.expectWrites();
    return await action();
  }

  async scan(): Promise<Scan> {
    if (this.#writers > 0) return this.#workTree.scan();
    const wanted = (this.#scan ??= this.#workTree.scan());
    let scan: Scan | undefined;
    try {
      scan = await wanted;
      return scan;
    } finally {
      if (this.#scan === wanted) this.#scan = scan;
    }
  }

  /** Whatever has come to differ since that scan is not the agent's work. */
  async disown(before: Pick<Scan, 'changed' | 'untracked'>): Promise<void> {
    const [after, folders] = await Promise.all([this.scan(), this.#workTree.newFolders()]);
    const own = new Set(this.#ownPaths(before));
    const made = folders.filter((folder) => !own.values().some((path) => isWithin(path, folder)));
    for (const path of [...made, ...after.untracked]) if (!own.has(path)) this.#made.add(path);
    for (const path of after.changed) if (!own.has(path)) this.#altered.set(path, this.digestOf(path));
  }

  initial(): Promise<Change> {
    return this.#changeWith(new Map());
  }

  async snapshot(): Promise<Change> {
    const scan = await this.scan();
    if (this.#last?.scan === scan) return this.#last.change;

    const paths = this.#ownPaths(scan);
    await this.#checkSize(paths);
    const items = this.#workTree.read(paths);
    const digest = digestOf(items);
    const change = this.#last?.digest === digest ? this.#last.change : await this.#changeWith(items);
    this.#last = { scan, digest, change };
    return change;
  }

  #ownPaths({ changed, untracked }: Pick<Scan, 'changed' | 'untracked'>): RawPath[] {
    const built = buildOutputAmong(this.#workTree.folder, untracked);
    const wasMade = (path: RawPath): boolean =>
      built.has(path) || [path, ...ancestorsOf(path)].some((part) => this.#made.has(part));
    return [
      ...changed.filter(
        (path) => !this.#altered.has(path) || this.#altered.get(path) !== this.digestOf(path),
      ),
      ...untracked.filter((path) => this.#written.has(path) || !wasMade(path)),
    ];
  }

  digestOf(path: RawPath): string {
    const bytes = this.#workTree.folder.stat(path)?.size ?? 0;
    return bytes > CHANGE_LIMIT.megabytes * 1e6 ? `${bytes} bytes` : digestOf(this.#workTree.read([path]));
  }

  async #checkSize(paths: RawPath[]): Promise<void> {
    const { folder } = this.#workTree;
    const sizes = paths.map((path) => ({ path, bytes: folder.stat(path)?.size }));
    // A patch spells out what it deletes.
    const deleted = sizes.filter(({ bytes }) => bytes === undefined).map(({ path }) => path);
    const entries = deleted.length > 0 ? await sizeTree(this.#mirror, this.#start, deleted) : [];
    const before = new Map(entries.map(({ path, bytes }) => [path, bytes]));
    enforceSizeLimit(
      CHANGE_LIMIT,
      sizes.map(({ path, bytes }) => ({ path, bytes: Number(bytes ?? before.get(path) ?? 0) })),
    );
  }

  async #changeWith(items: Items): Promise<Change> {
    const tree = items.size === 0 ? this.#start : await this.#treeWith(items);
    if (tree === this.#commit) return { base: this.#commit, patch: '', files: [] };
    return changeBetween(this.#workTree.git, this.#commit, tree);
  }

  async #treeWith(items: Items): Promise<string> {
    const { git, convertsText } = this.#workTree;
    const rewritten =
      !convertsText && (await rewriteFiles({ from: this.#mirror, to: git }, this.#start, items));
    return rewritten || this.#workTree.record(items);
  }
}

function digestOf(items: Items): string {
  const hash = createHash('sha256');
  for (const [path, item] of items) {
    const [kind, content] = !item
      ? ['absent']
      : 'target' in item
        ? ['link', item.target]
        : [item.executable, item.content];
    hash.update(bytesOf(`${path}\0${kind}\0${content?.length}\0`)).update(content ?? '');
  }
  return hash.digest('hex');
}
