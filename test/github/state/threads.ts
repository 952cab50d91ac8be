import { issuePayload, pullPayload } from '../payloads/threads.ts';
import { announce } from './announce.ts';
import type { Account, PullThread, Repository, Thread } from './model.ts';
import { Refusal } from './refusal.ts';

export interface ThreadText {
  title: string;
  body?: string | null;
}

export function isPull(thread: Thread): thread is PullThread {
  return thread.pull !== undefined;
}

export function checkBodyLength(body: string): void {
  if (Array.from(body).length > 65_536) {
    throw new Refusal(422, 'Validation Failed: Body is too long (maximum is 65536 characters)');
  }
}

export function addThread(repository: Repository, user: Account, { title, body }: ThreadText): Thread {
  checkBodyLength(body ?? '');
  const now = repository.world.timestamp();
  const thread: Thread = {
    repository,
    id: repository.world.nextId(),
    number: repository.threads.length + 1,
    title,
    body: body || null,
    user,
    locked: false,
    labels: [],
    createdAt: now,
    updatedAt: now,
    closedAt: null,
    comments: [],
    reactions: [],
  };
  repository.threads.push(thread);
  return thread;
}

export function closeThread(thread: Thread, sender: Account): void {
  thread.closedAt = thread.repository.world.timestamp();
  announceThread(thread, 'closed', sender);
}

export function announceThread(thread: Thread, action: string, sender: Account, fields: object = {}): void {
  const { repository, number } = thread;
  thread.updatedAt = repository.world.timestamp();
  if (isPull(thread)) {
    announce(repository, 'pull_request', sender, {
      action,
      number,
      pull_request: pullPayload(thread),
      ...fields,
    });
  } else {
    announce(repository, 'issues', sender, { action, issue: issuePayload(thread), ...fields });
  }
}
