import { commentNodeId, commentUrl } from '../payloads/comments.ts';
import { deleteComment, editComment, react } from '../state/comments.ts';
import type { Account, Comment, ReactionContent } from '../state/model.ts';
import { addReply } from '../state/reviews.ts';
import { isPull } from '../state/threads.ts';
import { type Acting, type ReactionView, actor, viewReactions } from './acting.ts';

const checkbox = /^\s*[-*+] \[[ xX]\] /;

/** A live view of a conversation comment or an inline one. */
export class CommentHandle {
  readonly id: number;
  readonly nodeId: string;
  readonly author: string;
  /** Where an inline comment sits. */
  readonly inline: Comment['inline'];
  readonly #comment: Comment;

  constructor(comment: Comment) {
    this.#comment = comment;
    this.id = comment.id;
    this.nodeId = commentNodeId(comment);
    this.author = comment.user.login;
    this.inline = comment.inline;
  }

  get body(): string {
    return this.#comment.body;
  }

  get url(): string {
    return commentUrl(this.#comment);
  }

  /** Every body that it has had, oldest first. */
  history(): string[] {
    return [...this.#comment.earlierBodies, this.body];
  }

  reactions(): ReactionView[] {
    return viewReactions(this.#comment.reactions);
  }

  edit(body: string, acting?: Acting): void {
    editComment(this.#comment, this.#actor(acting), body);
  }

  tick(label: string, acting?: Acting): void {
    this.#setCheckbox(label, '[x]', acting);
  }

  untick(label: string, acting?: Acting): void {
    this.#setCheckbox(label, '[ ]', acting);
  }

  react(content: ReactionContent, acting?: Acting): void {
    react(this.#comment, this.#actor(acting), content);
  }

  unreact(content: ReactionContent, acting?: Acting): void {
    const user = this.#actor(acting);
    this.#comment.reactions = this.#comment.reactions.filter(
      (each) => each.user !== user || each.content !== content,
    );
  }

  /** Answers in an inline comment's thread. */
  reply(body: string, acting?: Acting): CommentHandle {
    const { thread } = this.#comment;
    if (!this.inline || !isPull(thread))
      throw new Error('Only an inline comment has replies. Use comment().');
    return new CommentHandle(addReply(thread, this.#actor(acting), this.inline.inReplyTo ?? this.id, body));
  }

  delete(acting?: Acting): void {
    deleteComment(this.#comment, this.#actor(acting));
  }

  #actor(acting?: Acting): Account {
    if (!this.#comment.thread.comments.includes(this.#comment))
      throw new Error('This comment has been deleted.');
    return actor(this.#comment.thread.repository, acting);
  }

  #setCheckbox(label: string, mark: string, acting?: Acting): void {
    const lines = this.body.split('\n');
    const labels = lines.map((line) => (checkbox.test(line) ? visibleText(line.replace(checkbox, '')) : ''));
    const wanted = visibleText(label);
    const leading = labels.findIndex((text) => text.startsWith(wanted));
    const index = leading === -1 ? labels.findIndex((text) => text.includes(wanted)) : leading;
    const line = lines[index];
    if (!line) throw new Error(`No checkbox is labelled "${label}" in:\n${this.body}`);
    const changed = line.replace(/\[[ xX]\]/, mark);
    if (changed === line) throw new Error(`The checkbox "${label}" is already ${mark}.`);
    this.edit(lines.with(index, changed).join('\n'), acting);
  }
}

function visibleText(markdown: string): string {
  return markdown.replaceAll(/<!--.*?-->|[*`]/g, '').trim();
}
