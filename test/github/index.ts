export type { IssueHandle } from './controls/issue.ts';
export { type GitHubOptions, startGitHub } from './stand-in.ts';
