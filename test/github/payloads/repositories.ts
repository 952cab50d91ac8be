import type { Account, Repository } from '../state/model.ts';
import { canWrite } from '../state/world.ts';
import { links, nodeId, userPayload } from './accounts.ts';

const resources = `archive assignees blobs branches collaborators comments commits compare contents contributors
  deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys
  labels languages merges milestones notifications pulls releases stargazers statuses subscribers subscription
  tags teams trees`;

export function fullName({ owner, name }: Repository): string {
  return `${owner.login}/${name}`;
}

export function apiUrl(repository: Repository): string {
  return `${repository.world.api}/repos/${fullName(repository)}`;
}

export function webUrl(repository: Repository): string {
  return `${repository.world.url}/${fullName(repository)}`;
}

export function association(repository: Repository, account: Account): string {
  if (account === repository.owner) return 'OWNER';
  return canWrite(repository, account) ? 'COLLABORATOR' : 'NONE';
}

export function repositoryPayload(repository: Repository) {
  const { world, id, createdAt } = repository;
  const openIssues = repository.threads.filter((thread) => !thread.closedAt).length;
  const host = new URL(world.url).hostname;
  return {
    id,
    node_id: nodeId('R', id),
    name: repository.name,
    full_name: fullName(repository),
    owner: userPayload(world, repository.owner),
    private: repository.private,
    visibility: repository.private ? 'private' : 'public',
    fork: repository.parent !== undefined,
    default_branch: repository.defaultBranch,
    url: apiUrl(repository),
    html_url: webUrl(repository),
    clone_url: `${webUrl(repository)}.git`,
    git_url: `git://${host}/${fullName(repository)}.git`,
    ssh_url: `git@${host}:${fullName(repository)}.git`,
    svn_url: webUrl(repository),
    ...links(apiUrl(repository), resources),
    created_at: createdAt,
    updated_at: createdAt,
    pushed_at: repository.pushedAt ?? createdAt,
    open_issues: openIssues,
    open_issues_count: openIssues,
    has_issues: true,
    topics: [],
    ...filled(null, 'description homepage language license mirror_url'),
    ...filled(false, 'archived disabled has_discussions has_downloads has_pages has_projects has_wiki'),
    ...filled(0, 'forks forks_count size stargazers_count watchers watchers_count'),
  };
}

function filled<Value>(value: Value, names: string): Record<string, Value> {
  return Object.fromEntries(names.split(' ').map((name) => [name, value]));
}
