import { gitHubIdentity, identityOf } from './identities.ts';
import type { Account, Pull, PullThread, Repository } from './model.ts';
import { Refusal, found } from './refusal.ts';
import { type ThreadText, addThread, announceThread, closeThread, isPull } from './threads.ts';

interface NewPull extends ThreadText {
  headRepository: Repository;
  head: string;
  base: string;
  draft?: boolean;
}

export function openPull(repository: Repository, user: Account, fields: NewPull): PullThread {
  const { headRepository, head, base } = fields;
  const headSha = found(headRepository.branches.get(head), 'Validation Failed: head is invalid', 422);
  const baseSha = found(repository.branches.get(base), 'Validation Failed: base is invalid', 422);
  if (
    openPulls(repository).some(({ pull }) => comesFrom(pull, headRepository, head) && pull.base.ref === base)
  ) {
    const label = `${headRepository.owner.login}:${head}`;
    throw new Refusal(422, `Validation Failed: A pull request already exists for ${label}.`);
  }
  if (repository.git.isAncestor(headSha, baseSha)) {
    throw new Refusal(422, `Validation Failed: No commits between ${base} and ${head}`);
  }
  const pull: Pull = {
    id: repository.world.nextId(),
    draft: fields.draft ?? false,
    head: { repository: headRepository, ref: head, sha: headSha },
    base: { ref: base, sha: baseSha },
    mergeSha: null,
    size: { commits: 0, additions: 0, deletions: 0, changed_files: 0 },
    reviews: [],
  };
  const thread = Object.assign(addThread(repository, user, fields), { pull });
  refresh(thread);
  announceThread(thread, 'opened', user);
  return thread;
}

/** Updates the open pull requests from or into a branch that has moved, and closes them if it has gone. */
export function followBranch(repository: Repository, branch: string, sender: Account): void {
  const sha = repository.branches.get(branch);
  for (const thread of openPulls(repository.parent ?? repository)) {
    const { pull } = thread;
    const isHead = comesFrom(pull, repository, branch);
    const isBase = thread.repository === repository && pull.base.ref === branch;
    if (!isHead && !isBase) continue;
    if (!sha) {
      closeThread(thread, sender);
      continue;
    }
    const before = pull.head.sha;
    pull[isHead ? 'head' : 'base'].sha = sha;
    refresh(thread);
    if (isHead) announceThread(thread, 'synchronize', sender, { before, after: sha });
  }
}

function openPulls(repository: Repository): PullThread[] {
  return repository.threads.filter(isPull).filter((thread) => !thread.closedAt);
}

function comesFrom(pull: Pull, repository: Repository, branch: string): boolean {
  return pull.head.repository === repository && pull.head.ref === branch;
}

function refresh({ repository: { git, world }, pull, number, user }: PullThread): void {
  const { head, base } = pull;
  const tree = git.isAncestor(base.sha, head.sha)
    ? git.readCommit(head.sha).tree
    : git.attempt(['merge-tree', '--write-tree', base.sha, head.sha]);
  const merge = {
    parents: [base.sha, head.sha],
    author: identityOf(world, user),
    committer: gitHubIdentity(world),
    message: `Merge ${head.sha} into ${base.sha}`,
    signed: true,
  };
  pull.mergeSha = tree ? git.writeCommit({ ...merge, tree }) : null;
  git.setRef(`refs/pull/${number}/head`, head.sha);
  git.setRef(`refs/pull/${number}/merge`, pull.mergeSha);

  const summary = git.attempt(['diff', '--shortstat', `${base.sha}...${head.sha}`]) ?? '';
  const count = (noun: string) => Number(new RegExp(`(\\d+) ${noun}`).exec(summary)?.[1] ?? 0);
  pull.size = {
    commits: git.commitsOf([head.sha], [base.sha]).length,
    additions: count('insertion'),
    deletions: count('deletion'),
    changed_files: count('file'),
  };
}
