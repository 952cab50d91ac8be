export type { Command, CommandOptions } from './command.ts';
export { type CommentContext, parseComment } from './parse-comment.ts';
