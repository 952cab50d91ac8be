import type { JobAttempt } from '@muster/store';
import type { Bot } from '../bot.ts';
import { job } from '../jobs.ts';
import { address, type Message, type Thread, threadKey } from '../origin.ts';
import { ensureComment } from './comment.ts';
import { write } from './outbox.ts';

/** Says something in a thread, once for each key. */
export async function reply({ books }: Bot, thread: Thread, key: string, body: string): Promise<void> {
  await books.replies.add(key, { thread, body, isRefusal: false }, [job('reply', key)]);
}

/** At most once a person a thread, so that nobody can make Muster flood one. */
export async function refuse(bot: Bot, thread: Thread, login: string, requiredRole: string): Promise<void> {
  const key = `refusal/${threadKey(thread)}/${login}`;
  const body = `@${login} Muster acts only for people with ${requiredRole} access to this repository. Ask a maintainer to give the command.`;
  await replyOnce(bot, thread, key, body);
}

/** For what an outsider can cause. It is the first kind of write to wait when the allowance runs short. */
export async function replyOnce({ books }: Bot, thread: Thread, key: string, body: string): Promise<void> {
  await books.replies.add(key, { thread, body, isRefusal: true }, [job('reply', key)]);
}

export async function postReply(bot: Bot, { key }: JobAttempt): Promise<void> {
  const stored = await bot.books.replies.get(key);
  if (!stored) return;
  const { thread, body, isRefusal } = stored;
  await ensureComment(bot, { key, thread, body, priority: isRefusal ? 'refusal' : 'result' });
}

/** A courtesy: it is dropped when there is no room for it or GitHub will not take it. */
export async function acknowledge(bot: Bot, { repo }: Thread, { place, id }: Message): Promise<void> {
  // A review cannot be reacted to through the REST API.
  if (place === 'review') return;
  const request = { ...address(repo), content: 'eyes' } as const;
  await write<unknown>(bot, repo, 'progress', ({ rest: { reactions } }) => {
    if (place === 'body') return reactions.createForIssue({ ...request, issue_number: id });
    if (place === 'inline')
      return reactions.createForPullRequestReviewComment({ ...request, comment_id: id });
    return reactions.createForIssueComment({ ...request, comment_id: id });
  }).catch(() => undefined);
}
