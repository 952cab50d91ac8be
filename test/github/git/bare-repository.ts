import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Commit, type NewCommit, formatCommit, parseCommit } from './commit-object.ts';
import { readObject, readRefs, writeObject, writeRef } from './loose-store.ts';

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
    mkdirSync(join(this.directory, 'refs/heads'), { recursive: true });
    writeFileSync(join(this.directory, 'HEAD'), `ref: refs/heads/${defaultBranch}\n`);
    writeFileSync(join(this.directory, 'config'), '[core]\nbare = true\n');
    if (parent) symlinkSync(join(parent.directory, 'objects'), join(this.directory, 'objects'));
    else mkdirSync(join(this.directory, 'objects'));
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
    const sha = this.refs('refs/heads/').get(name) ?? name;
    if (readObject(this.directory, sha)?.type === type) return sha;
    return this.attempt(['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{${type}}`]);
  }

  refs(prefix: string): Map<string, string> {
    return readRefs(this.directory, prefix);
  }

  setRef(ref: string, sha: string | null): void {
    writeRef(this.directory, ref, sha);
  }

  isAncestor(ancestor: string, descendant: string): boolean {
    return this.commitsOf([descendant]).includes(ancestor);
  }

  /** The commits that lead to `tips` and to none of `others`, parents first. */
  commitsOf(tips: string[], others: string[] = []): string[] {
    const seen = new Set(others.length > 0 ? this.commitsOf(others) : []);
    const visit = (sha: string): string[] => {
      if (seen.has(sha)) return [];
      seen.add(sha);
      return [...this.readCommit(sha).parents.flatMap(visit), sha];
    };
    return tips.flatMap(visit);
  }

  readBlob(sha: string): Buffer {
    return this.#read('blob', sha);
  }

  readCommit(sha: string): Commit {
    return parseCommit(sha, this.#read('commit', sha).toString());
  }

  readTree(tree: string, ...options: string[]): TreeEntry[] {
    return this.lines(['ls-tree', '-z', '--long', tree, ...options], '\0').map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', type = '', sha = '', size] = line.slice(0, tab).split(/ +/);
      return { mode, type, sha, path: line.slice(tab + 1), size: type === 'blob' ? Number(size) : undefined };
    });
  }

  writeBlob(content: string | Uint8Array): string {
    return writeObject(this.directory, 'blob', Buffer.from(content));
  }

  writeCommit(commit: NewCommit): string {
    return writeObject(this.directory, 'commit', Buffer.from(formatCommit(commit)));
  }

  writeTree(base: string | undefined, changes: TreeChange[]): string {
    const records = changes.map(({ path, mode, sha }) => `${sha ? mode : 0} ${sha ?? noCommit}\t${path}\0`);
    if (base) this.run(['read-tree', base]);
    else rmSync(this.#environment.GIT_INDEX_FILE!, { force: true });
    this.run(['update-index', '-z', '--index-info'], records.join(''));
    return this.run(['write-tree']).toString().trim();
  }

  /** A push's objects are packed, or still in quarantine. */
  #read(type: string, sha: string): Buffer {
    return readObject(this.directory, sha)?.content ?? this.run(['cat-file', type, sha]);
  }

  #spawn(args: string[], input?: string) {
    return spawnSync('git', args, { env: this.#environment, input, maxBuffer: Infinity });
  }
}
