import { type Files, commitFiles, moveRef } from '../state/branches.ts';
import type { Repository } from '../state/model.ts';
import { found } from '../state/refusal.ts';
import { type Acting, actor } from './acting.ts';

export interface PushOptions extends Acting {
  message?: string;
  /** Amend the branch's last commit and force-push. */
  force?: boolean;
}

export function commitOf(repository: Repository, ref = repository.defaultBranch): string {
  return found(repository.git.resolve(ref), `${repository.name} has no branch or commit "${ref}".`);
}

/** Commits files to a branch, which starts at `from` if it is new. People's pushes ignore branch rules. */
export function push(
  repository: Repository,
  branch: string,
  files: Files,
  options: PushOptions & { from?: string },
): string {
  const author = actor(repository, options);
  const message = options.message ?? `Change ${Object.keys(files).slice(0, 3).join(', ')}`;
  const onto = repository.branches.get(branch) ?? commitOf(repository, options.from);
  const sha = commitFiles(repository, { files, message, author, onto, amend: options.force });
  moveRef(repository, `refs/heads/${branch}`, sha, author);
  return sha;
}

export function readFile(repository: Repository, path: string, ref?: string): string | undefined {
  const [entry] = repository.git.readTree(commitOf(repository, ref), '--', path);
  return entry?.type === 'blob' ? repository.git.readBlob(entry.sha).toString() : undefined;
}
