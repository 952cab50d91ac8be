import type { Change } from '@muster/events';
import type { CheckoutOptions, Repository } from './repository.ts';
import type { Workspace } from './workspace.ts';

/** The sole right to work in a user's own folder. It ends with the process that holds it. */
export interface Lease {
  /** Still sandboxed, with the user's `.git` read-only. Nothing is installed. */
  checkout(options: CheckoutOptions): Promise<Workspace>;
  release(): Promise<void>;
}

/** A user's own clone. */
export interface LocalCheckout {
  root: string;
  key: string;
  /** Its checkouts are Muster's own folders, with the user's installed dependencies. */
  repository: Repository;
  /** HEAD, or a private commit on it of the uncommitted edits and the untracked files. */
  commit: string;
  /** Absent when nothing has been committed. */
  head?: string;
  /** Merges a change into the user's files as they are now. With any conflict, nothing is written. */
  apply(change: Change): Promise<{ conflicts: string[] }>;
  /** Takes a change out of the user's files again, on the same terms. */
  revert(change: Change): Promise<{ conflicts: string[] }>;
  /** Makes a branch in the user's repository. It holds their uncommitted work only if the change needs it. */
  keep(change: Change, branch: string, message: string): Promise<void>;
  /** Undefined while another run holds it. */
  lease(): Promise<Lease | undefined>;
}

export interface Workspaces {
  /** `name` is `owner/name`, which chooses the credentials for private registries. */
  mirror(key: string, name?: string): Promise<Repository>;
  /** `installsAfresh` leaves out the user's installed dependencies, which a server would not have. */
  local(directory: string, options?: { installsAfresh: boolean }): Promise<LocalCheckout>;
  /** Removes the workspaces of dead processes, and whatever has gone unused for this long: by default, 14 days. */
  sweep(olderThanMs?: number): Promise<void>;
  /** Removes all that is kept for a repository. */
  forget(key: string): Promise<void>;
}
