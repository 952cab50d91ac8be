import { hash } from 'node:crypto';
import { redactSecrets } from '@muster/events';
import type { Card } from '../books.ts';
import { type Bot, loginOf } from '../bot.ts';
import { type Client, unlessMissing } from '../client.ts';
import { address, type Thread } from '../origin.ts';
import { commentsOn } from '../thread-comments.ts';
import { type Priority, writeInTurn } from './outbox.ts';

export interface WantedComment {
  /** The same key always means the same comment. */
  key: string;
  thread: Thread;
  body: string;
  priority: Priority;
  /** For a comment with boxes: what a tick on it acts on. */
  card?: Omit<Card, 'key'>;
}

interface Posted {
  id: number;
  nodeId: string;
  url: string;
}

interface CommentReply {
  id: number | bigint;
  node_id: string;
  html_url: string;
}

/** Makes a comment exist with this body: posted once whatever fails, and edited only when it differs. */
export async function ensureComment(bot: Bot, wanted: WantedComment): Promise<Posted> {
  const { key, thread, priority, card } = wanted;
  const { comments, cards } = bot.books;
  const marker = `<!-- muster:${hash('sha256', key).slice(0, 16)} -->`;
  // Diffs and commands are shown too, and only here is every part of every comment in one place.
  const body = `${redactSecrets(wanted.body)}\n\n${marker}`;

  const known = (await comments.get(key)) ?? {};
  const bodyHash = hash('sha256', `${known.tamperings ?? 0}\n${body}`);
  if (known.posted && known.hash === bodyHash) return known.posted;

  const id = known.posted?.id ?? (known.attempted ? await findByMarker(bot, thread, marker) : undefined);
  const { repo } = thread;
  let reply =
    id &&
    (await unlessMissing(
      writeInTurn(bot, { repo, priority, subject: `edit/${key}` }, async (client) => {
        // Until the reply is saved, nobody knows which body it has.
        await comments.update(key, (latest) => ({ ...latest, hash: undefined }));
        return edit(client, thread, id, body);
      }),
    ));
  reply ||= await writeInTurn(bot, { repo, priority, subject: `comment/${key}` }, async (client) => {
    if (card) await cards.set(marker, { ...card, key });
    await comments.update(key, (latest) => ({ ...latest, posted: undefined, attempted: true }));
    return create(client, thread, body);
  });

  const posted = { id: Number(reply.id), nodeId: reply.node_id, url: reply.html_url };
  if (card && posted.id !== known.posted?.id) await cards.set(cardKey(thread, posted.id), { ...card, key });
  await comments.update(key, (latest) => ({ ...latest, posted, hash: bodyHash, writtenAt: Date.now() }));
  if (card && !known.posted) await cards.delete(marker);
  return posted;
}

/** Whether this is the body of a card that people can see, though its id has yet to be saved. */
export async function isCardUnsaved({ books }: Bot, body: string): Promise<boolean> {
  const card = await books.cards.get(body.slice(body.lastIndexOf('<!--')).trim());
  return card !== undefined && !(await books.comments.get(card.key))?.posted;
}

/** Inline comments are numbered apart from the others. */
export function cardKey({ inlineRoot }: Thread, commentId: number): string {
  return `${inlineRoot ? 'inline' : 'comment'}/${commentId}`;
}

async function create(
  client: Client,
  { repo, number, inlineRoot }: Thread,
  body: string,
): Promise<CommentReply> {
  const reply =
    inlineRoot &&
    (await unlessMissing(
      client.request('POST /repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies', {
        ...address(repo),
        pull_number: number,
        comment_id: inlineRoot,
        body,
      }),
    ));
  return (reply || (await client.rest.issues.createComment({ ...address(repo), issue_number: number, body })))
    .data;
}

async function edit(
  client: Client,
  { repo, inlineRoot }: Thread,
  id: number,
  body: string,
): Promise<CommentReply> {
  const request = { ...address(repo), comment_id: id, body };
  const reply = inlineRoot && (await unlessMissing(client.rest.pulls.updateReviewComment(request)));
  return (reply || (await client.rest.issues.updateComment(request))).data;
}

/** Anyone can copy a marker, so the author has to be ours too. */
async function findByMarker(bot: Bot, thread: Thread, marker: string): Promise<number | undefined> {
  const { repo, number, inlineRoot } = thread;
  const client = bot.app.client(repo.installation);
  const page = { ...address(repo), per_page: 100 };
  const comments = [
    ...(inlineRoot
      ? await client.paginate(client.rest.pulls.listReviewComments, { ...page, pull_number: number })
      : []),
    ...(await commentsOn(client, thread)),
  ];
  const found = comments.find(({ user, body }) => user?.login === loginOf(bot.app) && body?.includes(marker));
  return found && Number(found.id);
}

/** Has the comment written again even though we have nothing new to say. */
export async function forgetBody({ books }: Bot, key: string): Promise<void> {
  await books.comments.update(key, (known) => ({
    ...known,
    tamperings: (known?.tamperings ?? 0) + 1,
  }));
}
