import { noCommit } from '../git/bare-repository.ts';
import { type Identity, signature } from '../git/commit-object.ts';
import type { RefUpdate } from '../git/ref-rules.ts';
import { accountOf, identityOf } from '../state/identities.ts';
import type { Account, Repository } from '../state/model.ts';
import { nodeId, userPayload } from './accounts.ts';
import { apiUrl, repositoryPayload, webUrl } from './repositories.ts';

export function gitCommitPayload(repository: Repository, sha: string) {
  const { tree, parents, author, committer, message, signed } = repository.git.readCommit(sha);
  return {
    ...commitLinks(repository, sha),
    node_id: nodeId('C', sha),
    author,
    committer,
    message,
    tree: { sha: tree, url: `${apiUrl(repository)}/git/trees/${tree}` },
    parents: parents.map((parent) => commitLinks(repository, parent)),
    verification: {
      verified: signed,
      reason: signed ? 'valid' : 'unsigned',
      signature: signed ? signature : null,
      payload: null,
      verified_at: signed ? committer.date : null,
    },
  };
}

export function commitPayload(repository: Repository, sha: string) {
  const { world } = repository;
  const { node_id, html_url, parents, sha: _sha, ...commit } = gitCommitPayload(repository, sha);
  const url = `${apiUrl(repository)}/commits/${sha}`;
  const user = (identity: Identity) => {
    const account = accountOf(world, identity);
    return account ? userPayload(world, account) : null;
  };
  return {
    sha,
    node_id,
    url,
    html_url,
    comments_url: `${url}/comments`,
    commit: { ...commit, comment_count: 0 },
    author: user(commit.author),
    committer: user(commit.committer),
    parents,
  };
}

export function pushPayload(
  repository: Repository,
  update: RefUpdate,
  earlierTips: string[],
  sender: Account,
) {
  const { git, world } = repository;
  const { before, after } = update;
  const created = before === noCommit;
  const deleted = after === noCommit;
  const added = deleted ? [] : git.commitsOf([after], created ? earlierTips : [before]);
  const commits = added.map((sha) => pushedCommit(repository, sha));
  // Only this event gives a repository's times as seconds.
  const seconds = {
    created_at: Date.parse(repository.createdAt) / 1000,
    pushed_at: Math.floor(world.now() / 1000),
  };
  return {
    ...update,
    created,
    deleted,
    forced: !created && !deleted && !git.isAncestor(before, after),
    base_ref: null,
    compare: `${webUrl(repository)}/compare/${before.slice(0, 12)}...${after.slice(0, 12)}`,
    commits,
    head_commit: deleted ? null : (commits.at(-1) ?? pushedCommit(repository, after)),
    pusher: { name: sender.login, email: identityOf(world, sender).email },
    repository: { ...repositoryPayload(repository), ...seconds },
  };
}

function pushedCommit(repository: Repository, sha: string) {
  const { tree, message, author, committer } = repository.git.readCommit(sha);
  const fields = repository.git.lines(
    ['diff-tree', '-r', '-z', '--root', '--no-commit-id', '--name-status', sha],
    '\0',
  );
  const paths = (status: string) =>
    fields.filter((_, index) => index % 2 === 1 && fields[index - 1] === status);
  return {
    id: sha,
    tree_id: tree,
    distinct: true,
    message,
    timestamp: committer.date,
    url: commitLinks(repository, sha).html_url,
    author,
    committer,
    added: paths('A'),
    removed: paths('D'),
    modified: paths('M'),
  };
}

function commitLinks(repository: Repository, sha: string) {
  return {
    sha,
    url: `${apiUrl(repository)}/git/commits/${sha}`,
    html_url: `${webUrl(repository)}/commit/${sha}`,
  };
}
