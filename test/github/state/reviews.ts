import { reviewPayload } from '../payloads/comments.ts';
import { pullPayload } from '../payloads/threads.ts';
import { announce } from './announce.ts';
import { addComment, checkCommentBody, checkUnlocked } from './comments.ts';
import type { Account, Comment, Placement, PullThread, Review } from './model.ts';
import { Refusal, found } from './refusal.ts';
import { checkBodyLength } from './threads.ts';

export interface InlineComment {
  path: string;
  line: number;
  start_line?: number;
  side?: 'LEFT' | 'RIGHT';
  body: string;
}

interface NewReview {
  body?: string;
  state: Review['state'];
  commit?: string;
  comments?: InlineComment[];
}

/** One comment outside the diff refuses the whole review. A pending review shows nobody anything. */
export function addReview(thread: PullThread, user: Account, fields: NewReview): Review {
  const { body = '', state, commit = thread.pull.head.sha, comments = [] } = fields;
  found(
    thread.repository.git.resolve(commit),
    'Validation Failed: commit_id is not part of the pull request',
    422,
  );
  if (!body && comments.length === 0 && (state === 'COMMENTED' || state === 'CHANGES_REQUESTED')) {
    throw new Refusal(422, 'Validation Failed: a review needs a body or a comment');
  }
  checkBodyLength(body);
  for (const comment of comments) checkCommentBody(comment.body);
  const placed = comments.map((comment) => ({ text: comment.body, at: place(thread, commit, comment) }));
  const review = submit(thread, user, { body, state, commit });
  if (state === 'PENDING') return review;
  for (const { text, at } of placed) addComment(thread, user, text, { ...at, reviewId: review.id });
  return review;
}

/** A lone inline comment comes inside an empty review, as on GitHub. */
export function addInlineComment(
  thread: PullThread,
  user: Account,
  comment: InlineComment,
  commit?: string,
): Comment {
  addReview(thread, user, { state: 'COMMENTED', commit, comments: [comment] });
  return thread.comments.at(-1)!;
}

export function addReply(thread: PullThread, user: Account, parentId: number, body: string): Comment {
  const parent = thread.comments.find((comment) => comment.id === parentId)?.inline;
  if (!parent || parent.inReplyTo) {
    throw new Refusal(422, 'Validation Failed: in_reply_to must be the first comment of a review thread');
  }
  checkCommentBody(body);
  const review = submit(thread, user, { body: '', state: 'COMMENTED', commit: thread.pull.head.sha });
  return addComment(thread, user, body, { ...parent, reviewId: review.id, inReplyTo: parentId });
}

function submit(
  thread: PullThread,
  user: Account,
  fields: Pick<Review, 'body' | 'state' | 'commit'>,
): Review {
  checkUnlocked(thread, user);
  const { repository } = thread;
  const review = {
    ...fields,
    id: repository.world.nextId(),
    user,
    submittedAt: repository.world.timestamp(),
  };
  thread.pull.reviews.push(review);
  if (review.state === 'PENDING') return review;
  announce(repository, 'pull_request_review', user, {
    action: 'submitted',
    review: {
      ...reviewPayload(thread, review),
      body: review.body || null,
      state: review.state.toLowerCase(),
    },
    pull_request: pullPayload(thread),
  });
  return review;
}

function place({ repository, pull }: PullThread, commit: string, comment: InlineComment): Placement {
  const { path, line, start_line: startLine, side = 'RIGHT' } = comment;
  if (startLine !== undefined && startLine >= line) {
    throw new Refusal(422, 'Validation Failed: start_line must precede the end line');
  }
  const diff = repository.git.run(['diff', `${pull.base.sha}...${commit}`, '--', path]).toString();
  for (const hunk of diff.split(/^(?=@@ )/m).slice(1)) {
    const rows = hunk.split('\n').slice(0, -1);
    const numbers = lineNumbers(rows, side);
    if (numbers.includes(line) && numbers.includes(startLine ?? line)) {
      return {
        path,
        line,
        startLine,
        side,
        commit,
        hunk: rows.slice(0, numbers.indexOf(line) + 1).join('\n'),
      };
    }
  }
  throw new Refusal(422, `Validation Failed: line must be part of the diff (${path}:${line})`);
}

/** Each row's line number on one side of a hunk, where it has one. */
function lineNumbers(rows: string[], side: Placement['side']): (number | undefined)[] {
  const sign = side === 'LEFT' ? '-' : '+';
  let next = Number(new RegExp(`\\${sign}(\\d+)`).exec(rows[0]!)?.[1]);
  return rows.map((row) => (row.startsWith(' ') || row.startsWith(sign) ? next++ : undefined));
}
