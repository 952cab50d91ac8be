import type { JobAttempt } from '@muster/store';
import { z } from 'zod';
import type { Bot } from '../bot.ts';
import type { Client } from '../client.ts';
import { onReactions, type Reaction } from '../commands/on-control.ts';
import { Later } from '../jobs.ts';

const CARDS_A_QUERY = 100;
const SHORTEST_GAP_MS = 2500;
const LONGEST_GAP_MS = 60_000;
const EXPIRY_MS = 7 * 24 * 60 * 60 * 1000;

const REACTIONS = 'reactions(last: 100) { nodes { content createdAt user { login } } }';
const QUERY = `query ($ids: [ID!]!) { nodes(ids: $ids) {
  ... on IssueComment { id ${REACTIONS} }
  ... on PullRequestReviewComment { id ${REACTIONS} }
} }`;

const reactionSchema = z.object({ content: z.string(), user: z.object({ login: z.string() }).nullable() });
const replySchema = z.object({
  nodes: z.array(
    z.object({ id: z.string(), reactions: z.object({ nodes: z.array(reactionSchema) }) }).nullable(),
  ),
});

/** Reads the reactions on all of an installation's open cards, a hundred to a request, less often as they age. */
export async function pollReactions(bot: Bot, { key: installation }: JobAttempt): Promise<void> {
  const { watched } = bot.books;
  const watches = await watched.list(`${installation}/`);
  if (watches.length === 0) return;

  const client = bot.app.client(Number(installation));
  for (let from = 0; from < watches.length; from += CARDS_A_QUERY) {
    const batch = watches.slice(from, from + CARDS_A_QUERY);
    const reactions = await readReactions(
      client,
      batch.map(({ value }) => value.nodeId),
    );
    for (const { key, value } of batch) {
      const isExpired = Date.now() - value.since > EXPIRY_MS;
      const isSettled = await onReactions(bot, {
        ...value,
        isExpired,
        reactions: reactions.get(value.nodeId) ?? [],
      });
      if (isSettled) await watched.delete(key);
    }
  }

  const youngestMs = Date.now() - Math.max(...watches.map(({ value }) => value.since));
  throw new Later(Math.round(Math.min(Math.max(youngestMs / 20, SHORTEST_GAP_MS), LONGEST_GAP_MS)));
}

async function readReactions(client: Client, ids: string[]): Promise<Map<string, Reaction[]>> {
  // A deleted comment makes the whole reply an error, which still carries the others.
  const reply: unknown = await client.graphql(QUERY, { ids }).catch((error: unknown) => {
    const partial = z.object({ data: replySchema }).safeParse(error);
    if (!partial.success) throw error;
    return partial.data.data;
  });
  const comments = replySchema.parse(reply).nodes.filter((node) => node !== null);
  return new Map(
    comments.map(({ id, reactions }) => [
      id,
      reactions.nodes.flatMap(({ content, user }) =>
        user && content.startsWith('THUMBS_') ? [{ login: user.login, isYes: content === 'THUMBS_UP' }] : [],
      ),
    ]),
  );
}
