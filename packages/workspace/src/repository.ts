import type { Change, Project } from '@muster/events';
import type { Workspace } from './workspace.ts';

export interface Remote {
  url: string;
  /** Asked for at each fetch, so an expired token is never used. It is never written to disk or put in an argument. */
  token(): Promise<string | undefined>;
}

export interface TreeFile {
  path: string;
  bytes: number;
  /** Absent when the file is larger than was asked for. */
  content?: Buffer;
}

export interface TreeEdit {
  path: string;
  mode: '100644' | '100755' | '120000' | '160000';
  /** The object's id, or null for a deletion. */
  sha: string | null;
  content?: Buffer;
}

export type Merged<Result> = { merged: Result } | { conflicts: string[] };

export interface CheckoutOptions {
  commit: string;
  /** Applied on top of the commit, as uncommitted work. Set-up sees it. */
  change?: Change;
  project: Project;
  fork?: string;
  /** False for an agent with no shell: nothing is installed, built or started. */
  runsCommands: boolean;
  signal: AbortSignal;
}

/** Git objects in a bare repository that only Muster writes. Commits are full ids. */
export interface Repository {
  /** Fetches refs or commit ids, skipping ids that it has, and gives the commit of each, in order. */
  fetch(remote: Remote, wanted: string[]): Promise<string[]>;
  /** The regular files at or under the given paths. Paths that do not exist give nothing. */
  readFiles(commit: string, paths: string[], maxBytes: number): Promise<TreeFile[]>;
  listFiles(commit: string): Promise<string[]>;
  mergeBase(first: string, second: string): Promise<string | undefined>;
  parents(commit: string): Promise<string[]>;
  changeBetween(base: string, commit: string): Promise<Change>;
  /** A local commit of the change on its base. The same change always gives the same id. */
  commit(change: Change): Promise<string>;
  /** The part of the change that touches the given paths. */
  select(change: Change, paths: string[]): Promise<Change>;
  /** The same change on another commit, by a three-way merge. */
  rebase(change: Change, onto: string): Promise<Merged<Change>>;
  /** A local merge commit. The same two commits always give the same id. */
  merge(first: string, second: string): Promise<Merged<string>>;
  /** How to build `commit`'s tree from `base`'s, for a host that takes trees rather than pushes. */
  treeEdits(base: string, commit: string): Promise<{ baseTree: string; tree: string; edits: TreeEdit[] }>;
  /** A sentence that names a toolchain which the commit needs and this host lacks. */
  missingToolchain(commit: string, project: Project): Promise<string | undefined>;
  /** Resolves once the files are there. Set-up goes on in the background. */
  checkout(options: CheckoutOptions): Promise<Workspace>;
}
