import { commentPayload } from '../payloads/comments.ts';
import { issuePayload, pullPayload } from '../payloads/threads.ts';
import { announce } from './announce.ts';
import type { Account, Comment, Reaction, ReactionContent, Thread } from './model.ts';
import { Refusal } from './refusal.ts';
import { checkBodyLength, isPull } from './threads.ts';
import { canWrite } from './world.ts';

export function addComment(thread: Thread, user: Account, body: string, inline?: Comment['inline']): Comment {
  checkUnlocked(thread, user);
  checkCommentBody(body);
  const { world } = thread.repository;
  const createdAt = world.timestamp();
  const comment = {
    thread,
    id: world.nextId(),
    user,
    body,
    earlierBodies: [],
    createdAt,
    reactions: [],
    inline,
  };
  thread.comments.push(comment);
  announceComment(comment, 'created', user);
  return comment;
}

export function editComment(comment: Comment, editor: Account, body: string): void {
  checkCommentBody(body);
  const from = comment.body;
  if (body === from) return;
  comment.earlierBodies.push(from);
  comment.body = body;
  comment.lastEdit = { at: comment.thread.repository.world.timestamp(), by: editor };
  announceComment(comment, 'edited', editor, { changes: { body: { from } } });
}

export function deleteComment(comment: Comment, sender: Account): void {
  comment.thread.comments = comment.thread.comments.filter((each) => each !== comment);
  announceComment(comment, 'deleted', sender);
}

/** Reactions send no webhook, and a repeated one returns the first. */
export function react(subject: Thread | Comment, user: Account, content: ReactionContent): Reaction {
  const { locked, repository } = 'thread' in subject ? subject.thread : subject;
  if (locked) throw new Refusal(403, 'Unable to react because the conversation is locked.');
  const existing = subject.reactions.find((each) => each.user === user && each.content === content);
  if (existing) return existing;
  const reaction = { id: repository.world.nextId(), user, content, createdAt: repository.world.timestamp() };
  subject.reactions.push(reaction);
  return reaction;
}

export function checkUnlocked(thread: Thread, user: Account): void {
  if (thread.locked && !canWrite(thread.repository, user)) {
    throw new Refusal(403, 'Unable to create comment because issue is locked.');
  }
}

export function checkCommentBody(body: string): void {
  if (!body.trim()) throw new Refusal(422, 'Validation Failed: Body cannot be blank');
  checkBodyLength(body);
}

function announceComment(comment: Comment, action: string, sender: Account, extra: object = {}): void {
  const { thread } = comment;
  const { repository } = thread;
  thread.updatedAt = repository.world.timestamp();
  const fields = { action, comment: commentPayload(comment), ...extra };
  if (comment.inline && isPull(thread)) {
    announce(repository, 'pull_request_review_comment', sender, {
      ...fields,
      pull_request: pullPayload(thread),
    });
  } else {
    announce(repository, 'issue_comment', sender, { ...fields, issue: issuePayload(thread) });
  }
}
