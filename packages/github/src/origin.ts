import type { RunSpec } from '@muster/events';
import { z } from 'zod';

export const repoSchema = z.object({
  installation: z.number(),
  id: z.number(),
  owner: z.string(),
  name: z.string(),
  defaultBranch: z.string(),
  cloneUrl: z.string(),
  htmlUrl: z.string(),
});
export type Repo = z.infer<typeof repoSchema>;

/** Where something is said: an issue, a pull request's conversation, or one of its inline review threads. */
export const threadSchema = z.object({
  repo: repoSchema,
  number: z.number(),
  /** The first comment of the inline review thread. */
  inlineRoot: z.number().optional(),
});
export type Thread = z.infer<typeof threadSchema>;

export const messageSchema = z.object({
  place: z.enum(['comment', 'inline', 'review', 'body']),
  /** The comment's or review's id; for a body, the number. */
  id: z.number(),
  writtenAt: z.string(),
  hunk: z.object({ path: z.string(), line: z.number().optional(), diff: z.string() }).optional(),
});
export type Message = z.infer<typeof messageSchema>;

/** For a run that no comment asked for. It sees the thread as it stands now. */
export function unwritten(): Message {
  return { place: 'comment', id: 0, writtenAt: new Date().toISOString() };
}

export const topicSchema = z.object({
  title: z.string(),
  body: z.string(),
  author: z.string(),
  isPull: z.boolean(),
});
export type Topic = z.infer<typeof topicSchema>;

/** What a run keeps of the request that started it, pinned at that moment. */
const originSchema = z.object({
  thread: threadSchema,
  topic: topicSchema,
  message: messageSchema,
  pull: z.object({ headBranch: z.string(), baseBranch: z.string() }).optional(),
  /** The default branch's commit, which agents, settings and instructions are read from. */
  configCommit: z.string(),
  /** The failed check or the label, when an `on:` rule started the run. */
  rule: z.object({ kind: z.enum(['check', 'label']), name: z.string() }).optional(),
});
export type Origin = z.infer<typeof originSchema>;

export function originOf(spec: RunSpec): Origin {
  return originSchema.parse(spec.origin);
}

/** The parameters that name a repository in a REST call. */
export function address({ owner, name }: Repo): { owner: string; repo: string } {
  return { owner, repo: name };
}

export function repositoryKey(repo: Pick<Repo, 'id'>): string {
  return `github-${repo.id}`;
}

export function threadKey({ repo, number }: Thread): string {
  return `${repositoryKey(repo)}#${number}`;
}

/** Each inline review thread is a conversation of its own. */
export function isSameConversation(first: Thread, second: Thread): boolean {
  return threadKey(first) === threadKey(second) && first.inlineRoot === second.inlineRoot;
}
