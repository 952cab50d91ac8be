import type { Files } from '../state/branches.ts';
import { type JobOptions, addJob } from '../state/jobs.ts';
import type { PullThread, Review } from '../state/model.ts';
import { type InlineComment, addInlineComment, addReview } from '../state/reviews.ts';
import { type Acting, actor } from './acting.ts';
import { CheckHandle, type CheckOptions, type StatusOptions, addOtherCheck, addStatus } from './check.ts';
import { CommentHandle } from './comment.ts';
import { IssueHandle } from './issue.ts';
import { type PushOptions, push, readFile } from './push.ts';

export interface ReviewOptions extends Acting {
  /** Default: `COMMENTED`. */
  state?: Review['state'];
  comments?: InlineComment[];
}

export class PullRequestHandle extends IssueHandle {
  readonly branch: string;
  readonly base: string;
  readonly #thread: PullThread;

  constructor(thread: PullThread) {
    super(thread);
    this.#thread = thread;
    this.branch = thread.pull.head.ref;
    this.base = thread.pull.base.ref;
  }

  get headSha(): string {
    return this.#thread.pull.head.sha;
  }

  get baseSha(): string {
    return this.#thread.pull.base.sha;
  }

  /** The test merge; null when the branches conflict. */
  get mergeSha(): string | null {
    return this.#thread.pull.mergeSha;
  }

  /** A file's text at the head. */
  file(path: string): string | undefined {
    return readFile(this.#thread.repository, path, this.headSha);
  }

  /** The check runs on the head, oldest first. */
  checks(): CheckHandle[] {
    return this.#thread.repository.checks
      .filter(({ sha }) => sha === this.headSha)
      .map((each) => new CheckHandle(each));
  }

  reviews(): { author: string; state: Review['state']; body: string }[] {
    return this.#thread.pull.reviews.map(({ user, state, body }) => ({ author: user.login, state, body }));
  }

  inlineComments(): CommentHandle[] {
    return this.#thread.comments.filter((each) => each.inline).map((each) => new CommentHandle(each));
  }

  /** Pushes to the head branch, as the pull request's author by default. */
  push(files: Files, options?: PushOptions): string {
    return push(this.#thread.pull.head.repository, this.branch, files, { as: this.author, ...options });
  }

  review(body: string, options: ReviewOptions = {}): void {
    const { state = 'COMMENTED', comments } = options;
    addReview(this.#thread, actor(this.#thread.repository, options), { body, state, comments });
  }

  inlineComment(comment: InlineComment, acting?: Acting): CommentHandle {
    return new CommentHandle(addInlineComment(this.#thread, actor(this.#thread.repository, acting), comment));
  }

  /** An Actions job on the head, which tested the merge. */
  addJob(options: JobOptions): CheckHandle {
    const { repository, pull } = this.#thread;
    if (!pull.mergeSha) throw new Error('GitHub runs no workflow for a pull request that has conflicts.');
    const source = { sha: this.headSha, branch: this.branch, headRepository: pull.head.repository };
    return new CheckHandle(
      addJob(repository, { ...source, event: 'pull_request', testedSha: pull.mergeSha }, options),
    );
  }

  addCheck(options: CheckOptions): CheckHandle {
    return addOtherCheck(this.#thread.repository, this.headSha, options);
  }

  addStatus(options: StatusOptions): void {
    addStatus(this.#thread.repository, this.headSha, options);
  }
}
