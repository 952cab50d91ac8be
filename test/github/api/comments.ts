import { z } from 'zod';
import { commentPayload, reactionPayload, updatedAt, withRenderedBody } from '../payloads/comments.ts';
import { issuePayload } from '../payloads/threads.ts';
import { addComment, deleteComment, editComment, react } from '../state/comments.ts';
import { type Comment, type Thread, reactionContents } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import { canWrite } from '../state/world.ts';
import type { Need } from './access.ts';
import {
  type Reply,
  type RepositoryCall,
  type Route,
  created,
  ok,
  paged,
  parse,
  repositoryRoute,
} from './route.ts';

const read: Need[] = ['issues:read', 'pull_requests:read'];
const write: Need[] = ['issues:write', 'pull_requests:write'];
const commentRequest = z.object({ body: z.string() });
const reactionRequest = z.object({ content: z.enum(reactionContents) });

export const commentRoutes = [
  repositoryRoute('GET /issues/{issue_number}', read, (call) =>
    ok(withRenderedBody(issuePayload(issueOf(call)), call.headers.accept)),
  ),
  repositoryRoute('GET /issues/{issue_number}/comments', read, (call) =>
    listComments(
      call,
      issueOf(call).comments.filter((comment) => !comment.inline),
    ),
  ),
  repositoryRoute('POST /issues/{issue_number}/comments', write, (call) => {
    const { body } = parse(commentRequest, call.body);
    return created(renderComment(call, addComment(issueOf(call), call.credential.account, body)));
  }),
  ...reactionRoutes('/issues/{issue_number}', issueOf),
  ...singleCommentRoutes('issues'),
  ...singleCommentRoutes('pulls'),
];

export function renderComment(call: RepositoryCall, comment: Comment): object {
  return withRenderedBody(commentPayload(comment), call.headers.accept);
}

export function listComments(call: RepositoryCall, comments: Comment[]): Reply {
  const since = call.query.since ? Date.parse(call.query.since) : 0;
  const recent = comments.filter((comment) => Date.parse(updatedAt(comment)) >= since);
  return paged(call, recent, (page) => page.map((comment) => renderComment(call, comment)));
}

function issueOf({ repository, params }: RepositoryCall): Thread {
  return found(repository.threads[Number(params.issue_number) - 1]);
}

function singleCommentRoutes(kind: 'issues' | 'pulls'): Route[] {
  const path = `/${kind}/comments/{comment_id}`;
  const commentOf = ({ repository, params }: RepositoryCall) => {
    const comments = repository.threads.flatMap((thread) => thread.comments);
    return found(
      comments.find(({ id, inline }) => String(id) === params.comment_id && !inline === (kind === 'issues')),
    );
  };
  const changeable = (call: RepositoryCall) => {
    const { account, grant } = call.credential;
    const comment = commentOf(call);
    if (grant || comment.user === account || canWrite(call.repository, account)) return comment;
    throw new Refusal(403, 'Must have write access to change this comment.');
  };
  return [
    repositoryRoute(`GET ${path}`, read, (call) => ok(renderComment(call, commentOf(call)))),
    repositoryRoute(`PATCH ${path}`, write, (call) => {
      const comment = changeable(call);
      editComment(comment, call.credential.account, parse(commentRequest, call.body).body);
      return ok(renderComment(call, comment));
    }),
    repositoryRoute(`DELETE ${path}`, write, (call) => {
      deleteComment(changeable(call), call.credential.account);
      return { status: 204 };
    }),
    ...reactionRoutes(path, commentOf),
  ];
}

function reactionRoutes(path: string, subjectOf: (call: RepositoryCall) => Thread | Comment): Route[] {
  return [
    repositoryRoute(`GET ${path}/reactions`, read, (call) => {
      const { content } = call.query;
      const reactions = subjectOf(call).reactions.filter((each) => !content || each.content === content);
      return paged(call, reactions, (page) => page.map((each) => reactionPayload(call.world, each)));
    }),
    repositoryRoute(`POST ${path}/reactions`, write, (call) => {
      const subject = subjectOf(call);
      const before = subject.reactions.length;
      const reaction = react(subject, call.credential.account, parse(reactionRequest, call.body).content);
      return {
        status: subject.reactions.length > before ? 201 : 200,
        json: reactionPayload(call.world, reaction),
      };
    }),
    repositoryRoute(`DELETE ${path}/reactions/{reaction_id}`, write, (call) => {
      const subject = subjectOf(call);
      const reaction = found(subject.reactions.find(({ id }) => String(id) === call.params.reaction_id));
      if (reaction.user !== call.credential.account)
        throw new Refusal(403, 'Must have admin rights to Repository.');
      subject.reactions = subject.reactions.filter((each) => each !== reaction);
      return { status: 204 };
    }),
  ];
}
