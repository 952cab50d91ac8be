import { type TreeChange, noCommit } from '../git/bare-repository.ts';
import { pushPayload } from '../payloads/commits.ts';
import { announce } from './announce.ts';
import { gitHubIdentity, identityOf } from './identities.ts';
import type { Account, Repository } from './model.ts';
import { followBranch } from './pulls.ts';

type Content = string | Uint8Array;

/** Paths and their new contents. Null deletes; a mode makes an executable, a symlink, or a submodule at a commit. */
export type Files = Record<
  string,
  Content | { content: Content; mode: '100755' | '120000' | '160000' } | null
>;

interface FileCommit {
  files: Files;
  message: string;
  author: Account;
  /** The commit whose files are changed. */
  onto?: string;
  /** Replace that commit instead of following it. */
  amend?: boolean;
}

export function commitFiles(
  repository: Repository,
  { files, message, author, onto, amend }: FileCommit,
): string {
  const { git, world } = repository;
  const changes = Object.entries(files).map(([path, file]): TreeChange => {
    if (file === null) return { path, mode: '100644', sha: null };
    const plain = typeof file === 'string' || file instanceof Uint8Array;
    if (!plain && file.mode === '160000') return { path, mode: file.mode, sha: String(file.content) };
    return { path, mode: plain ? '100644' : file.mode, sha: git.writeBlob(plain ? file : file.content) };
  });
  const followed = onto ? [onto] : [];
  return git.writeCommit({
    tree: git.writeTree(onto, changes),
    parents: onto && amend ? git.readCommit(onto).parents : followed,
    author: identityOf(world, author),
    committer: gitHubIdentity(world),
    message,
    signed: true,
  });
}

export function moveRef(repository: Repository, ref: string, sha: string | null, sender: Account): void {
  repository.git.setRef(ref, sha);
  announcePushes(repository, sender);
}

/** Catches up with the branches on disk: sends `push` and moves the pull requests that follow them. */
export function announcePushes(repository: Repository, sender: Account): void {
  const earlier = repository.branches;
  repository.branches = repository.git.refs('refs/heads/');
  for (const branch of new Set([...earlier.keys(), ...repository.branches.keys()])) {
    const before = earlier.get(branch) ?? noCommit;
    const after = repository.branches.get(branch) ?? noCommit;
    if (before === after) continue;
    repository.pushedAt = repository.world.timestamp();
    const update = { ref: `refs/heads/${branch}`, before, after };
    announce(repository, 'push', sender, pushPayload(repository, update, [...earlier.values()], sender));
    followBranch(repository, branch, sender);
  }
}
