import { z } from 'zod';
import { type Bot, loginOf } from '../bot.ts';

export const COMMENTS_A_QUERY = 100;

/** A thumb, up or down. Times are milliseconds by GitHub's clock, which counts in whole seconds. */
export interface Reaction {
  login: string;
  isYes: boolean;
  at: number;
}

/** One of our comments as GitHub has it now. */
export interface LiveComment {
  body: string;
  createdAt: number;
  editedAt?: number;
  /** Set when the last edit is not ours. */
  editor?: string;
  reactions: Reaction[];
}

const FIELDS =
  'id body createdAt lastEditedAt editor { __typename login } reactions(last: 100) { nodes { content createdAt user { login } } }';
const QUERY = `query ($ids: [ID!]!) { nodes(ids: $ids) {
  ... on IssueComment { ${FIELDS} }
  ... on PullRequestReviewComment { ${FIELDS} }
} }`;

const timeSchema = z.string().transform(Date.parse);
const reactionSchema = z.object({
  content: z.string(),
  createdAt: timeSchema,
  user: z.object({ login: z.string() }).nullable(),
});
const commentSchema = z.object({
  id: z.string(),
  body: z.string(),
  createdAt: timeSchema,
  lastEditedAt: timeSchema.nullable(),
  editor: z.object({ __typename: z.string(), login: z.string() }).nullable(),
  reactions: z.object({ nodes: z.array(reactionSchema) }),
});
const replySchema = z.object({ nodes: z.array(commentSchema.nullable()) });

/** By node id, in one request, so that a body and its reactions are of the same moment. A deleted one is absent. */
export async function readLiveComments(
  { app }: Bot,
  installation: number,
  ids: string[],
): Promise<Map<string, LiveComment>> {
  // A deleted comment makes the whole reply an error, which still carries the others.
  const reply: unknown = await app
    .client(installation)
    .graphql(QUERY, { ids })
    .catch((error: unknown) => {
      const partial = z.object({ data: z.looseObject({ nodes: z.array(z.unknown()) }) }).safeParse(error);
      if (!partial.success) throw error;
      return partial.data.data;
    });
  const comments = replySchema.parse(reply).nodes.filter((node) => node !== null);
  return new Map(comments.map((comment) => [comment.id, liveComment(comment, loginOf(app))]));
}

function liveComment(comment: z.infer<typeof commentSchema>, ourLogin: string): LiveComment {
  const { body, createdAt, lastEditedAt, editor, reactions } = comment;
  // GraphQL drops the suffix that tells an App from a person of the same name. A deleted account is null.
  const login = editor ? `${editor.login}${editor.__typename === 'Bot' ? '[bot]' : ''}` : 'ghost';
  return {
    body,
    createdAt,
    editedAt: lastEditedAt ?? undefined,
    editor: lastEditedAt !== null && login !== ourLogin ? login : undefined,
    reactions: reactions.nodes.flatMap(({ content, createdAt: at, user }) =>
      user && content.startsWith('THUMBS_')
        ? [{ login: user.login, isYes: content === 'THUMBS_UP', at }]
        : [],
    ),
  };
}
