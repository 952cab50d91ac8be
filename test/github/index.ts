export type { CheckHandle } from './controls/check.ts';
export type { CommentHandle } from './controls/comment.ts';
export type { IssueHandle } from './controls/issue.ts';
export type { PullRequestHandle } from './controls/pull-request.ts';
export type { RepositoryHandle } from './controls/repository.ts';
export { type GitHubOptions, type GitHubStandIn, startGitHub } from './stand-in.ts';
export type { Files } from './state/branches.ts';
