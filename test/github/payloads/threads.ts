import {
  type PullThread,
  type Reaction,
  type Repository,
  type Thread,
  reactionContents,
} from '../state/model.ts';
import { links, nodeId, userPayload } from './accounts.ts';
import { apiUrl, association, repositoryPayload, webUrl } from './repositories.ts';

export function threadUrl({ repository, pull, number }: Thread): string {
  return `${webUrl(repository)}/${pull ? 'pull' : 'issues'}/${number}`;
}

export function issuePayload(thread: Thread) {
  const { repository, number } = thread;
  const url = `${apiUrl(repository)}/issues/${number}`;
  return {
    ...sharedFields(thread),
    id: thread.id,
    node_id: nodeId('I', thread.id),
    url,
    repository_url: apiUrl(repository),
    ...links(url, 'labels comments events'),
    reactions: reactionCounts(url, thread.reactions),
    pull_request: thread.pull && { ...pullUrls(thread), merged_at: null },
  };
}

export function pullPayload(thread: PullThread) {
  const { repository, pull, number } = thread;
  const urls = pullUrls(thread);
  const related = {
    issue: `${apiUrl(repository)}/issues/${number}`,
    comments: `${apiUrl(repository)}/issues/${number}/comments`,
    commits: `${urls.url}/commits`,
    review_comments: `${urls.url}/comments`,
    review_comment: `${apiUrl(repository)}/pulls/comments{/number}`,
    statuses: `${apiUrl(repository)}/statuses/${pull.head.sha}`,
  };
  return {
    ...sharedFields(thread),
    ...urls,
    ...Object.fromEntries(Object.entries(related).map(([name, href]) => [`${name}_url`, href])),
    _links: hrefs({ ...related, self: urls.url, html: urls.html_url }),
    id: pull.id,
    node_id: nodeId('PR', pull.id),
    head: branchPayload(pull.head.repository, pull.head),
    base: branchPayload(repository, pull.base),
    draft: pull.draft,
    ...pull.size,
    review_comments: thread.comments.filter((comment) => comment.inline).length,
    mergeable: pull.mergeSha !== null,
    mergeable_state: pull.mergeSha ? 'clean' : 'dirty',
    merge_commit_sha: pull.mergeSha,
    merged: false,
    merged_at: null,
    merged_by: null,
    auto_merge: null,
    maintainer_can_modify: false,
    requested_reviewers: [],
    requested_teams: [],
  };
}

export function labelPayload(repository: Repository, { id, name }: Thread['labels'][number]) {
  const url = `${apiUrl(repository)}/labels/${encodeURIComponent(name)}`;
  const unset = { description: '', default: false, archived_at: null, archived_by: null };
  return { id, node_id: nodeId('LA', id), url, name, color: 'ededed', ...unset };
}

export function reactionCounts(subjectUrl: string, reactions: Reaction[]) {
  const counts = reactionContents.map((name) => [
    name,
    reactions.filter((each) => each.content === name).length,
  ]);
  return { url: `${subjectUrl}/reactions`, total_count: reactions.length, ...Object.fromEntries(counts) };
}

export function hrefs(urls: Record<string, string>) {
  return Object.fromEntries(Object.entries(urls).map(([name, href]) => [name, { href }]));
}

function sharedFields(thread: Thread) {
  const { repository } = thread;
  return {
    number: thread.number,
    html_url: threadUrl(thread),
    title: thread.title,
    body: thread.body,
    user: userPayload(repository.world, thread.user),
    author_association: association(repository, thread.user),
    state: thread.closedAt ? 'closed' : 'open',
    locked: thread.locked,
    active_lock_reason: null,
    labels: thread.labels.map((label) => labelPayload(repository, label)),
    assignee: null,
    assignees: [],
    milestone: null,
    comments: thread.comments.filter((comment) => !comment.inline).length,
    created_at: thread.createdAt,
    updated_at: thread.updatedAt,
    closed_at: thread.closedAt,
  };
}

function pullUrls(thread: Thread) {
  const page = threadUrl(thread);
  const url = `${apiUrl(thread.repository)}/pulls/${thread.number}`;
  return { url, html_url: page, diff_url: `${page}.diff`, patch_url: `${page}.patch` };
}

function branchPayload(repository: Repository, { ref, sha }: { ref: string; sha: string }) {
  const { world, owner } = repository;
  return {
    label: `${owner.login}:${ref}`,
    ref,
    sha,
    user: userPayload(world, owner),
    repo: repositoryPayload(repository),
  };
}
