import { z } from 'zod';
import { nodeId } from '../payloads/accounts.ts';
import { commentNodeId, updatedAt } from '../payloads/comments.ts';
import { type Account, type Comment, reactionContents } from '../state/model.ts';
import { found } from '../state/refusal.ts';
import { canSee } from './access.ts';
import { ok, parse, route } from './route.ts';

const contents = ['THUMBS_UP', 'THUMBS_DOWN', 'LAUGH', 'CONFUSED', 'HEART', 'HOORAY', 'ROCKET', 'EYES'];
const reactions = 'reactions(content: ReactionContent, first: Int, last: Int): ReactionConnection!';
const text =
  'body: String! createdAt: DateTime! updatedAt: DateTime! lastEditedAt: DateTime author: Actor editor: Actor';

/** The corner of GitHub's schema that Muster reads. */
const definitions = `
  scalar DateTime
  enum ReactionContent { ${contents.join(' ')} }
  interface Node { id: ID! }
  interface Actor { login: String! }
  interface Comment { id: ID! ${text} }
  interface Reactable { id: ID! ${reactions} }
  type User implements Actor { login: String! }
  type Bot implements Actor { login: String! }
  type Reaction { id: ID! content: ReactionContent! createdAt: DateTime! user: User }
  type ReactionConnection { totalCount: Int! nodes: [Reaction] }
  type IssueComment implements Node & Comment & Reactable { id: ID! ${text} ${reactions} }
  type PullRequestReviewComment implements Node & Comment & Reactable { id: ID! ${text} ${reactions} }
  type Query { node(id: ID!): Node nodes(ids: [ID!]!): [Node]! }
`;

const request = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()).nullish() });

export const graphqlRoute = route('POST /graphql', async ({ world, credential, body }) => {
  found(credential, 'This endpoint requires you to be authenticated.', 401);
  const { query, variables } = parse(request, body);
  const { buildSchema, graphql } = await import('graphql');
  const visible = world.repositories.filter((repository) => canSee(repository, credential));
  const comments = visible.flatMap(({ threads }) => threads).flatMap((thread) => thread.comments);
  const byId = new Map(comments.map((comment) => [commentNodeId(comment), comment]));
  const find = (id: string) => {
    const comment = byId.get(id);
    return comment
      ? commentNode(comment)
      : new Error(`Could not resolve to a node with the global id of '${id}'`);
  };
  const rootValue = {
    node: ({ id }: { id: string }) => find(id),
    nodes: ({ ids }: { ids: string[] }) =>
      ids.length > 100 ? new Error('You may not provide more than 100 node ids') : ids.map(find),
  };
  const { data, errors } = await graphql({
    schema: buildSchema(definitions),
    source: query,
    variableValues: variables,
    rootValue,
  });
  if (data === undefined) world.unknownRoutes.push(`POST /graphql: ${errors?.[0]?.message}`);
  const typed = errors?.map(({ message, path }) => ({
    type: message.startsWith('Could not resolve') ? 'NOT_FOUND' : undefined,
    path,
    message,
  }));
  return ok({ data, errors: typed });
});

function commentNode(comment: Comment): object {
  return {
    __typename: comment.inline ? 'PullRequestReviewComment' : 'IssueComment',
    id: commentNodeId(comment),
    body: comment.body,
    author: actor(comment.user),
    createdAt: comment.createdAt,
    updatedAt: updatedAt(comment),
    lastEditedAt: comment.lastEdit?.at,
    editor: comment.lastEdit && actor(comment.lastEdit.by),
    reactions: (filter: { content?: string; first?: number; last?: number }) => {
      const matching = comment.reactions
        .map(({ id, content, createdAt, user }) => ({
          id: nodeId('REA', id),
          content: contents[reactionContents.indexOf(content)],
          createdAt,
          user: { login: user.login },
        }))
        .filter((reaction) => !filter.content || reaction.content === filter.content);
      const size = filter.first ?? filter.last;
      if (!size || size > 100) {
        return {
          totalCount: matching.length,
          nodes: new Error('You must provide a `first` or `last` value of 1 to 100'),
        };
      }
      return {
        totalCount: matching.length,
        nodes: filter.first ? matching.slice(0, size) : matching.slice(-size),
      };
    },
  };
}

/** GraphQL gives a bot's login without the `[bot]` that REST has. */
function actor({ login, type }: Account): object {
  return { __typename: type === 'Bot' ? 'Bot' : 'User', login: login.replace('[bot]', '') };
}
