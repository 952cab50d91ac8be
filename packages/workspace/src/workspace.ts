import type { Change, SetupReport } from '@muster/events';
import type { Command, CommandResult } from '@muster/sandbox';

export interface SearchMatch {
  path: string;
  line: number;
  text: string;
  /** False for a line of context. */
  matched: boolean;
}

export interface Search {
  pattern: string;
  path?: string;
  glob?: string;
  ignoreCase?: boolean;
  context?: number;
  /** Files that this refuses are left out, and do not count towards the limit. */
  include(path: string): boolean;
  limit: number;
  signal: AbortSignal;
}

/**
 * Paths are relative to the root, or absolute as commands see them. None can leave the workspace.
 * A fault of the caller's, such as a missing file or a bad pattern, is a `MusterError`.
 */
export interface Files {
  /** The path relative to the root, with links followed. The file need not exist. */
  resolve(path: string): Promise<string>;
  /** Refuses a folder, anything that is not a regular file, and a file larger than `maxBytes`. */
  read(path: string, maxBytes: number): Promise<Buffer>;
  exists(path: string): Promise<boolean>;
  /** Makes missing folders, and keeps an existing file's mode. */
  write(path: string, content: Buffer): Promise<void>;
  /** The paths that the workspace began with. */
  committed(): Promise<string[]>;
  /** Sorted paths. Ignored files are left out unless the pattern starts inside them. */
  glob(pattern: string, signal: AbortSignal): Promise<string[]>;
  search(search: Search): Promise<{ matches: SearchMatch[]; more: boolean }>;
}

export interface Output extends CommandResult {
  /** Where later commands and `files.read` find this command's whole output. */
  outputPath: string;
}

/** One agent's checkout. */
export interface Workspace extends AsyncDisposable {
  /** Where commands see it. */
  readonly root: string;
  readonly files: Files;
  /** Waits for set-up, the build and services. A failure of theirs is reported, not thrown. */
  ready(): Promise<SetupReport>;
  /** Waits for `ready`, then runs in the sandbox. */
  run(command: Command): Promise<Output>;
  /** Whether a manifest has changed since set-up last ran. */
  isStale(): Promise<boolean>;
  /** Installs again for manifests that the agent changed, which may update the lockfile in the workspace. */
  reinstall(signal: AbortSignal): Promise<SetupReport>;
  /** All that differs from the commit, but for ignored files and what set-up, the build or caches left. */
  snapshot(): Promise<Change>;
  /** Adds a change made elsewhere on the same commit. Conflicts are left marked in the files that it names. */
  absorb(change: Change, since?: Change): Promise<{ conflicts: string[] }>;
  close(): Promise<void>;
}
