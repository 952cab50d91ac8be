import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { type Commit, type NewCommit, formatCommit, parseCommit } from './commit-object.ts';

export const noCommit = '0'.repeat(40);

/** Keeps the host's own git settings and credentials out of everything that the stand-in runs. */
export const gitEnvironment = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_LITERAL_PATHSPECS: '1',
};

export interface TreeEntry {
  mode: string;
  type: string;
  sha: string;
  path: string;
  size?: number;
}

export interface TreeChange {
  path: string;
  mode: string;
  /** Null deletes the path. */
  sha: string | null;
}

/** Git's plumbing, synchronous so that every change to the stand-in's state is atomic. */
export class BareRepository {
  readonly directory: string;
  readonly #environment: NodeJS.ProcessEnv;

  constructor(directory: string, environment: NodeJS.ProcessEnv = gitEnvironment) {
    this.directory = directory;
    this.#environment = { ...environment, GIT_DIR: directory, GIT_INDEX_FILE: join(directory, 'index') };
  }

  /** A fork shares its parent's objects, as on GitHub. */
  initialise(defaultBranch: string, parent?: BareRepository): void {
    this.run(['init', '--quiet', '--bare', '--template=', `--initial-branch=${defaultBranch}`]);
    if (!parent) return;
    rmSync(join(this.directory, 'objects'), { recursive: true });
    symlinkSync(join(parent.directory, 'objects'), join(this.directory, 'objects'));
  }

  run(args: string[], input?: string): Buffer {
    const result = this.#spawn(args, input);
    if (result.status !== 0)
      throw new Error(`git ${args.join(' ')}: ${result.error?.message ?? result.stderr.toString()}`);
    return result.stdout;
  }

  /** The trimmed output, or undefined when git says no. */
  attempt(args: string[]): string | undefined {
    const result = this.#spawn(args);
    return result.status === 0 ? result.stdout.toString().trim() : undefined;
  }

  lines(args: string[], separator = '\n'): string[] {
    return this.run(args).toString().split(separator).filter(Boolean);
  }

  resolve(name: string, type: 'commit' | 'tree' | 'blob' = 'commit'): string | undefined {
    return this.attempt(['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{${type}}`]);
  }

  refs(prefix: string): Map<string, string> {
    const lines = this.lines(['for-each-ref', '--format=%(objectname)%(refname)', prefix]);
    return new Map(lines.map((line) => [line.slice(40 + prefix.length), line.slice(0, 40)]));
  }

  setRef(ref: string, sha: string | null): void {
    this.run(sha === null ? ['update-ref', '-d', ref] : ['update-ref', ref, sha]);
  }

  isAncestor(ancestor: string, descendant: string): boolean {
    return this.attempt(['merge-base', '--is-ancestor', ancestor, descendant]) !== undefined;
  }

  readBlob(sha: string): Buffer {
    return this.run(['cat-file', 'blob', sha]);
  }

  readCommit(sha: string): Commit {
    return parseCommit(sha, this.run(['cat-file', 'commit', sha]).toString());
  }

  readTree(tree: string, ...options: string[]): TreeEntry[] {
    return this.lines(['ls-tree', '-z', '--long', tree, ...options], '\0').map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', type = '', sha = '', size] = line.slice(0, tab).split(/ +/);
      return { mode, type, sha, path: line.slice(tab + 1), size: type === 'blob' ? Number(size) : undefined };
    });
  }

  writeBlob(content: string | Uint8Array): string {
    return this.#writeObject('blob', Buffer.from(content));
  }

  writeCommit(commit: NewCommit): string {
    return this.#writeObject('commit', Buffer.from(formatCommit(commit)));
  }

  writeTree(base: string | undefined, changes: TreeChange[]): string {
    const records = changes.map(({ path, mode, sha }) => `${sha ? mode : 0} ${sha ?? noCommit}\t${path}\0`);
    this.run(['read-tree', base ?? '--empty']);
    this.run(['update-index', '-z', '--index-info'], records.join(''));
    return this.run(['write-tree']).toString().trim();
  }

  // A process for each file would dominate the time that it takes to create a repository.
  #writeObject(type: string, content: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const sha = createHash('sha1').update(object).digest('hex');
    const path = join(this.directory, 'objects', sha.slice(0, 2), sha.slice(2));
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) writeFileSync(path, deflateSync(object));
    return sha;
  }

  #spawn(args: string[], input?: string) {
    return spawnSync('git', args, { env: this.#environment, input, maxBuffer: Infinity });
  }
}
