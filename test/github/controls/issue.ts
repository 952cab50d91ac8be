import { labelPayload, threadUrl } from '../payloads/threads.ts';
import { addComment, react } from '../state/comments.ts';
import type { ReactionContent, Thread } from '../state/model.ts';
import { announceThread, closeThread } from '../state/threads.ts';
import { type Acting, type ReactionView, actor, viewReactions } from './acting.ts';
import { CommentHandle } from './comment.ts';

/** A live view of an issue, and of everything that a pull request shares with one. */
export class IssueHandle {
  readonly number: number;
  readonly author: string;
  readonly #thread: Thread;

  constructor(thread: Thread) {
    this.#thread = thread;
    this.number = thread.number;
    this.author = thread.user.login;
  }

  get url(): string {
    return threadUrl(this.#thread);
  }

  get title(): string {
    return this.#thread.title;
  }

  get body(): string {
    return this.#thread.body ?? '';
  }

  get state(): 'open' | 'closed' {
    return this.#thread.closedAt ? 'closed' : 'open';
  }

  /** The conversation, oldest first, without inline comments. */
  comments(): CommentHandle[] {
    return this.#thread.comments.filter((each) => !each.inline).map((each) => new CommentHandle(each));
  }

  /** The App's comments in the conversation. */
  botComments(): CommentHandle[] {
    return this.comments().filter(({ author }) => author === this.#thread.repository.world.bot.login);
  }

  /** The App's latest comment, or its latest that contains this. */
  botComment(containing: string | RegExp = ''): CommentHandle | undefined {
    return this.botComments().findLast(({ body }) =>
      typeof containing === 'string' ? body.includes(containing) : containing.test(body),
    );
  }

  reactions(): ReactionView[] {
    return viewReactions(this.#thread.reactions);
  }

  comment(body: string, acting?: Acting): CommentHandle {
    return new CommentHandle(addComment(this.#thread, actor(this.#thread.repository, acting), body));
  }

  react(content: ReactionContent, acting?: Acting): void {
    react(this.#thread, actor(this.#thread.repository, acting), content);
  }

  edit(text: { title?: string; body?: string }, acting?: Acting): void {
    const changes = {
      ...(text.title !== undefined && { title: { from: this.title } }),
      ...(text.body !== undefined && { body: { from: this.body } }),
    };
    this.#thread.title = text.title ?? this.title;
    this.#thread.body = (text.body ?? this.body) || null;
    announceThread(this.#thread, 'edited', actor(this.#thread.repository, acting), { changes });
  }

  label(name: string, acting?: Acting): void {
    const { repository, labels } = this.#thread;
    const label = { id: repository.world.nextId(), name };
    labels.push(label);
    announceThread(this.#thread, 'labeled', actor(repository, acting), {
      label: labelPayload(repository, label),
    });
  }

  close(acting?: Acting): void {
    closeThread(this.#thread, actor(this.#thread.repository, acting));
  }

  lock(): void {
    this.#thread.locked = true;
  }

  unlock(acting?: Acting): void {
    this.#thread.locked = false;
    announceThread(this.#thread, 'unlocked', actor(this.#thread.repository, acting));
  }
}
