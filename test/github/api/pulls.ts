import { z } from 'zod';
import { reviewPayload, withRenderedBody } from '../payloads/comments.ts';
import { pullPayload } from '../payloads/threads.ts';
import type { PullThread } from '../state/model.ts';
import { openPull } from '../state/pulls.ts';
import { found } from '../state/refusal.ts';
import { addInlineComment, addReply, addReview } from '../state/reviews.ts';
import { isPull } from '../state/threads.ts';
import { listComments, renderComment } from './comments.ts';
import { type Reply, type RepositoryCall, created, ok, paged, parse, repositoryRoute } from './route.ts';

const pullRequest = z.object({
  title: z.string().min(1).max(256),
  body: z.string().optional(),
  head: z.string(),
  base: z.string(),
  draft: z.boolean().optional(),
});
const inlineComment = z.object({
  path: z.string().min(1),
  body: z.string(),
  line: z.int(),
  start_line: z.int().optional(),
  side: z.enum(['LEFT', 'RIGHT']).optional(),
});
const reviewRequest = z.object({
  body: z.string().optional(),
  commit_id: z.string().optional(),
  event: z.enum(['APPROVE', 'REQUEST_CHANGES', 'COMMENT']).optional(),
  comments: z.array(inlineComment).optional(),
});
const commentRequest = z.union([
  z.object({ in_reply_to: z.int(), body: z.string() }),
  inlineComment.extend({ commit_id: z.string() }),
]);
const stateAfter = {
  APPROVE: 'APPROVED',
  REQUEST_CHANGES: 'CHANGES_REQUESTED',
  COMMENT: 'COMMENTED',
} as const;

export const pullRoutes = [
  repositoryRoute('GET /pulls', 'pull_requests:read', listPulls),
  repositoryRoute('POST /pulls', 'pull_requests:write', createPull),
  repositoryRoute('GET /pulls/{pull_number}', 'pull_requests:read', (call) =>
    ok(withRenderedBody(pullPayload(pullOf(call)), call.headers.accept)),
  ),
  repositoryRoute('GET /pulls/{pull_number}/reviews', 'pull_requests:read', (call) => {
    const thread = pullOf(call);
    return paged(call, thread.pull.reviews, (page) =>
      page.map((review) => withRenderedBody(reviewPayload(thread, review), call.headers.accept)),
    );
  }),
  repositoryRoute('POST /pulls/{pull_number}/reviews', 'pull_requests:write', (call) => {
    const thread = pullOf(call);
    const { event, commit_id: commit, ...text } = parse(reviewRequest, call.body);
    const state = event ? stateAfter[event] : 'PENDING';
    return ok(reviewPayload(thread, addReview(thread, call.credential.account, { ...text, commit, state })));
  }),
  repositoryRoute('GET /pulls/{pull_number}/comments', 'pull_requests:read', (call) =>
    listComments(
      call,
      pullOf(call).comments.filter((comment) => comment.inline),
    ),
  ),
  repositoryRoute('POST /pulls/{pull_number}/comments', 'pull_requests:write', (call) => {
    const request = parse(commentRequest, call.body);
    const comment =
      'in_reply_to' in request
        ? addReply(pullOf(call), call.credential.account, request.in_reply_to, request.body)
        : addInlineComment(pullOf(call), call.credential.account, request, request.commit_id);
    return created(renderComment(call, comment));
  }),
  repositoryRoute(
    'POST /pulls/{pull_number}/comments/{comment_id}/replies',
    'pull_requests:write',
    (call) => {
      const { body } = parse(inlineComment.pick({ body: true }), call.body);
      const reply = addReply(pullOf(call), call.credential.account, Number(call.params.comment_id), body);
      return created(renderComment(call, reply));
    },
  ),
];

function pullOf({ repository, params }: RepositoryCall): PullThread {
  return found(repository.threads.filter(isPull).find(({ number }) => String(number) === params.pull_number));
}

function listPulls(call: RepositoryCall): Reply {
  const { state = 'open', head, base } = call.query;
  const pulls = call.repository.threads
    .filter(isPull)
    .map(pullPayload)
    .filter((pull) => state === 'all' || pull.state === state)
    // GitHub ignores a head that does not name its owner.
    .filter((pull) => !head?.includes(':') || pull.head.label === head)
    .filter((pull) => !base || pull.base.ref === base);
  return paged(call, pulls.toReversed(), (page) => page);
}

function createPull({ world, repository, credential, body }: RepositoryCall): Reply {
  const request = parse(pullRequest, body);
  const [head = '', owner = repository.owner.login] = request.head.split(':').toReversed();
  const headRepository = found(
    world.findRepository(owner, repository.name),
    'Validation Failed: head is invalid',
    422,
  );
  return created(pullPayload(openPull(repository, credential.account, { ...request, head, headRepository })));
}
