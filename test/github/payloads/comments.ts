import { micromark } from 'micromark';
import type { Comment, Reaction, Review, Thread } from '../state/model.ts';
import type { World } from '../state/world.ts';
import { appPayload, nodeId, userPayload } from './accounts.ts';
import { apiUrl, association } from './repositories.ts';
import { hrefs, reactionCounts, threadUrl } from './threads.ts';

export function commentNodeId({ id, inline }: Comment): string {
  return nodeId(inline ? 'PRRC' : 'IC', id);
}

export function commentUrl({ thread, id, inline }: Comment): string {
  return `${threadUrl(thread)}#${inline ? 'discussion_r' : 'issuecomment-'}${id}`;
}

export function updatedAt(comment: Comment): string {
  return comment.lastEdit?.at ?? comment.createdAt;
}

export function commentPayload(comment: Comment) {
  const { thread, id, user, inline } = comment;
  const { repository } = thread;
  const { world } = repository;
  const url = `${apiUrl(repository)}/${inline ? 'pulls' : 'issues'}/comments/${id}`;
  const shared = {
    id,
    node_id: commentNodeId(comment),
    url,
    html_url: commentUrl(comment),
    body: comment.body,
    user: user.login === 'ghost' ? null : userPayload(world, user),
    author_association: association(repository, user),
    created_at: comment.createdAt,
    updated_at: updatedAt(comment),
    reactions: reactionCounts(url, comment.reactions),
  };
  if (!inline) {
    const issueUrl = `${apiUrl(repository)}/issues/${thread.number}`;
    return {
      ...shared,
      issue_url: issueUrl,
      performed_via_github_app: user === world.bot ? appPayload(world) : null,
    };
  }
  const pullUrl = `${apiUrl(repository)}/pulls/${thread.number}`;
  const position = inline.hunk.split('\n').length - 1;
  return {
    ...shared,
    pull_request_review_id: inline.reviewId,
    pull_request_url: pullUrl,
    in_reply_to_id: inline.inReplyTo,
    path: inline.path,
    diff_hunk: inline.hunk,
    commit_id: inline.commit,
    original_commit_id: inline.commit,
    position,
    original_position: position,
    line: inline.line,
    original_line: inline.line,
    start_line: inline.startLine ?? null,
    original_start_line: inline.startLine ?? null,
    side: inline.side,
    start_side: inline.startLine ? inline.side : null,
    subject_type: 'line',
    _links: hrefs({ self: url, html: shared.html_url, pull_request: pullUrl }),
  };
}

export function reviewPayload(thread: Thread, review: Review) {
  const { repository } = thread;
  const page = `${threadUrl(thread)}#pullrequestreview-${review.id}`;
  const pullUrl = `${apiUrl(repository)}/pulls/${thread.number}`;
  return {
    id: review.id,
    node_id: nodeId('PRR', review.id),
    user: userPayload(repository.world, review.user),
    author_association: association(repository, review.user),
    body: review.body,
    state: review.state,
    commit_id: review.commit,
    submitted_at: review.state === 'PENDING' ? undefined : review.submittedAt,
    html_url: page,
    pull_request_url: pullUrl,
    _links: hrefs({ html: page, pull_request: pullUrl }),
  };
}

export function reactionPayload(world: World, { id, user, content, createdAt }: Reaction) {
  return { id, node_id: nodeId('REA', id), user: userPayload(world, user), content, created_at: createdAt };
}

/** Adds the rendered body that the `full` and `html` media types ask for. It is plain CommonMark. */
export function withRenderedBody(payload: { body: string | null }, accept = ''): object {
  const format = /\.(full|html)\b/.exec(accept)?.[1];
  if (!format) return payload;
  const html = micromark(payload.body ?? '', { allowDangerousHtml: true }).replaceAll(/<!--.*?-->/gs, '');
  return { ...payload, body: format === 'full' ? payload.body : undefined, body_html: html };
}
