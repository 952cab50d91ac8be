import { z } from 'zod';
import type { Message, Repo } from '../origin.ts';
import {
  commentSchema,
  envelopeSchema,
  issueSchema,
  textSchema,
  toRepo,
  toTopic,
  userSchema,
} from './payloads.ts';
import { failedChecks, labelled } from './read-occasion.ts';
import type { Signal } from './signal.ts';

interface Delivery extends z.infer<typeof envelopeSchema> {
  repo: Repo;
  payload: unknown;
  ourLogin: string;
}

/** Something written on an issue or pull request, whichever of the five webhooks told of it. */
interface Writing {
  issue: z.infer<typeof issueSchema>;
  author: { login: string; isBot: boolean };
  body: string;
  message: Message;
  inlineRoot?: number;
}

const inlineCommentSchema = commentSchema.extend({
  in_reply_to_id: z.number().nullish(),
  path: z.string(),
  line: z.number().nullish(),
  diff_hunk: z.string(),
});

const reviewSchema = z.object({
  id: z.number(),
  body: textSchema,
  user: userSchema,
  submitted_at: z.string().nullish(),
});

type Reader = (delivery: Delivery) => Signal | Signal[] | undefined;

/** What a person asks for. */
const REQUESTS: Record<string, Reader> = {
  issues: (delivery) => fromBody(delivery, z.object({ issue: issueSchema }).parse(delivery.payload).issue),

  pull_request: (delivery) =>
    fromBody(delivery, z.object({ pull_request: issueSchema }).parse(delivery.payload).pull_request),

  issue_comment(delivery) {
    const { issue, comment } = z
      .object({ issue: issueSchema, comment: commentSchema })
      .parse(delivery.payload);
    const message: Message = { place: 'comment', id: comment.id, writtenAt: comment.updated_at };
    return fromWriting(delivery, { issue, author: comment.user, body: comment.body, message });
  },

  pull_request_review_comment(delivery) {
    const schema = z.object({ pull_request: issueSchema, comment: inlineCommentSchema });
    const { pull_request: issue, comment } = schema.parse(delivery.payload);
    const hunk = { path: comment.path, line: comment.line ?? undefined, diff: comment.diff_hunk };
    const message: Message = { place: 'inline', id: comment.id, writtenAt: comment.updated_at, hunk };
    const inlineRoot = comment.in_reply_to_id ?? comment.id;
    return fromWriting(delivery, { issue, author: comment.user, body: comment.body, message, inlineRoot });
  },

  pull_request_review(delivery) {
    const { pull_request: issue, review } = z
      .object({ pull_request: issueSchema, review: reviewSchema })
      .parse(delivery.payload);
    if (!review.submitted_at) return undefined;
    const message: Message = { place: 'review', id: review.id, writtenAt: review.submitted_at };
    return fromWriting(delivery, { issue, author: review.user, body: review.body, message });
  },

  check_run({ action, sender, repo, payload }) {
    if (action !== 'requested_action') return undefined;
    const { check_run, requested_action } = z
      .object({
        check_run: z.object({ external_id: textSchema }),
        requested_action: z.object({ identifier: textSchema }).optional(),
      })
      .parse(payload);
    return {
      kind: 'button',
      sender: sender.login,
      repo,
      runId: check_run.external_id,
      action: requested_action?.identifier ?? '',
    };
  },
};

/** What a webhook tells of the repository, whoever caused it. */
const FACTS: Record<string, Reader> = {
  check_run: ({ repo, payload }) => failedChecks(repo, payload),

  pull_request({ action, repo, payload }) {
    if (!['opened', 'reopened', 'synchronize'].includes(action)) return undefined;
    const tip = z.object({ sha: z.string() });
    const schema = z.object({ pull_request: z.object({ number: z.number(), head: tip, base: tip }) });
    const { number, head, base } = schema.parse(payload).pull_request;
    return { kind: 'head', thread: { repo, number }, head: head.sha, base: base.sha };
  },
};

/** Validates a webhook and says what it means. Nothing that a bot says, Muster included, is a request. */
export function readWebhook(
  name: string,
  payload: unknown,
  ourLogin: string,
): { repo?: Repo; signals: Signal[] } {
  const { data: envelope } = envelopeSchema.safeParse(payload);
  if (!envelope) return { signals: [] };
  const repo = toRepo(envelope.repository, envelope.installation.id);
  const readers = envelope.sender.isBot ? [FACTS[name]] : [FACTS[name], REQUESTS[name]];
  return { repo, signals: readers.flatMap((read) => read?.({ ...envelope, repo, payload, ourLogin }) ?? []) };
}

function fromBody(delivery: Delivery, issue: Writing['issue']): Signal | undefined {
  if (delivery.action === 'labeled') return labelled(delivery.repo, delivery.payload, delivery.sender.login);
  const message: Message = { place: 'body', id: issue.number, writtenAt: issue.updated_at };
  return fromWriting(delivery, { issue, author: issue.user, body: issue.body, message });
}

function fromWriting(
  delivery: Delivery,
  { issue, author, body, message, inlineRoot }: Writing,
): Signal | undefined {
  const { action, repo, ourLogin } = delivery;
  const sender = delivery.sender.login;
  const thread = { repo, number: issue.number, inlineRoot };
  const before = action === 'edited' ? delivery.changes?.body?.from : undefined;

  if (author.login === ourLogin && message.place !== 'body') {
    if (action === 'deleted')
      return { kind: 'card-edit', sender, thread, commentId: message.id, before: body };
    if (before !== undefined)
      return { kind: 'card-edit', sender, thread, commentId: message.id, before, after: body };
  }
  // Only its author speaks through a comment: tidying someone else's must not run what it says.
  const isSaid = ['created', 'opened', 'submitted'].includes(action) || before !== undefined;
  if (!isSaid || author.isBot || author.login !== sender) return undefined;
  return { kind: 'message', sender, thread, topic: toTopic(issue), message, body, before };
}
