export { type CommentContext, parseComment } from './parse-comment.ts';
