import { clip, plural, untrusted } from '@muster/events';
import type { BriefingOrder } from '@muster/lifecycle';
import { type Client, unlessRefused } from '../client.ts';
import { address, type Origin } from '../origin.ts';
import { roleOf } from '../roles.ts';
import { visibleText } from '../text/index.ts';
import { commentsOn } from '../thread-comments.ts';
import { type Illustrated, mayHoldImages } from './screenshots.ts';
import { bytesOf, clipBytes, type Section } from './section.ts';

const LONGEST_BODY = 8000;
const OPENING_SHARE = 0.6;
const SUMMARY_SHARE = 0.25;
const LONGEST_COMMENT = 3000;
const ROOM_FOR_COMMENTS = 12_000;
/** Anyone past this many is taken as untrusted without asking GitHub. */
const MOST_LOOK_UPS = 8;

interface Said {
  post: Illustrated;
  author: string;
  body: string;
}

interface Conversation extends Section {
  /** The posts that may hold pictures, most telling first. */
  illustrated: Illustrated[];
}

/** The opening post and the latest comments as they stood when the run was asked for, or only those `since`. */
export async function describeConversation(
  client: Client,
  origin: Origin,
  { room, summarise }: Pick<BriefingOrder, 'room' | 'summarise'>,
  since?: string,
): Promise<Conversation> {
  const { thread, topic, message, pull } = origin;
  const comments = await commentsIn(client, origin, since);
  const post = since ? '' : `${topic.title}\n\n${message.place === 'body' ? '' : topic.body}`;
  const body = clipBytes(post, Math.min(LONGEST_BODY, room * OPENING_SHARE));
  const shown = latestWithin(comments, Math.min(ROOM_FOR_COMMENTS, room - bytesOf(body)));
  const opening: Said[] = since
    ? []
    : [{ post: { place: 'body', id: thread.number }, author: topic.author, body }];
  const writers = await writersAmong(client, origin, [...opening, ...shown.toReversed()]);
  const quote = ({ author, body }: Said): string => {
    const text = visibleText(body).trim();
    return `${author} wrote:\n${writers.has(author) ? text : untrusted(text)}`;
  };

  const subject = pull
    ? `Pull request #${thread.number}, into ${pull.baseBranch}`
    : `Issue #${thread.number}`;
  const left = comments.length - shown.length;
  const earlier = await describeEarlier(comments.slice(0, left), summarise, room * SUMMARY_SHARE);
  const parts = [...opening.map(quote), ...(left > 0 ? [earlier] : []), ...shown.map(quote)];
  return {
    text:
      parts.length > 0 ? [`## ${since ? 'New in the thread' : subject}`, ...parts].join('\n\n') : undefined,
    isCut: left > 0 || body !== post,
    illustrated: [...opening, ...shown.toReversed()]
      .filter((said) => mayHoldImages(said.body))
      .map(({ post }) => post),
  };
}

/** A summary mixes everyone's words, so all of it is untrusted. */
async function describeEarlier(
  comments: Said[],
  summarise: BriefingOrder['summarise'],
  room: number,
): Promise<string> {
  const counted = plural(comments.length, 'earlier comment');
  const text = comments
    .map(({ author, body }) => `${author} wrote:\n${visibleText(body).trim()}`)
    .join('\n\n');
  const summary = await summarise(text);
  if (summary === undefined) return `[${counted} left out]`;
  return `A summary of ${counted}:\n${untrusted(clipBytes(summary, Math.min(room, LONGEST_COMMENT)))}`;
}

function latestWithin(comments: Said[], room: number): Said[] {
  let used = 0;
  return comments
    .toReversed()
    .filter(({ body }) => (used += bytesOf(body) + 50) <= room)
    .toReversed();
}

async function commentsIn(
  client: Client,
  { thread, message }: Origin,
  since: string | undefined,
): Promise<Said[]> {
  const { repo, number, inlineRoot } = thread;
  const page = { ...address(repo), per_page: 100, since };
  const comments = inlineRoot
    ? (await client.paginate(client.rest.pulls.listReviewComments, { ...page, pull_number: number })).filter(
        ({ id, in_reply_to_id }) => inlineRoot === (in_reply_to_id ?? id),
      )
    : await commentsOn(client, thread, since);

  // A comment written or edited after the request is not what the maintainer saw.
  return comments
    .filter(
      ({ id, updated_at }) => id !== message.id && Date.parse(updated_at) <= Date.parse(message.writtenAt),
    )
    .filter(({ user }) => !since || user?.type !== 'Bot')
    .map(({ id, user, body = '' }) => ({
      post: { place: inlineRoot ? 'inline' : 'comment', id: Number(id) },
      author: user?.login ?? 'ghost',
      // What a bot folds away is mostly logs and tables.
      body: clip(user?.type === 'Bot' ? (body.split('<details', 1)[0] ?? '') : body, LONGEST_COMMENT),
    }));
}

async function writersAmong(client: Client, { thread }: Origin, said: Said[]): Promise<Set<string>> {
  const people = [...new Set(said.map(({ author }) => author))].filter((login) => !login.endsWith('[bot]'));
  const asked = people.slice(0, MOST_LOOK_UPS);
  // A person who cannot push may not ask, and then everyone is untrusted.
  const roles = await Promise.all(asked.map((login) => unlessRefused(roleOf(client, thread.repo, login))));
  return new Set(asked.filter((_, index) => (roles[index] ?? 'none') !== 'none'));
}
