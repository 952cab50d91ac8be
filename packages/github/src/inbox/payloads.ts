import { z } from 'zod';
import type { Repo, Topic } from '../origin.ts';

/** A deleted account comes as null. */
export const userSchema = z
  .object({ login: z.string(), type: z.string().optional() })
  .nullish()
  .transform((user) => ({ login: user?.login ?? 'ghost', isBot: user?.type === 'Bot' }));

export const textSchema = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

const repositorySchema = z.object({
  id: z.number(),
  name: z.string(),
  owner: z.object({ login: z.string() }),
  default_branch: z.string(),
  clone_url: z.string(),
  html_url: z.string(),
});

/** What every webhook about a repository has. */
export const envelopeSchema = z.object({
  action: z.string(),
  installation: z.object({ id: z.number() }),
  repository: repositorySchema,
  sender: userSchema,
  changes: z.object({ body: z.object({ from: textSchema }).optional() }).optional(),
});

/** An issue or a pull request. */
export const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: textSchema,
  user: userSchema,
  updated_at: z.string(),
  pull_request: z.unknown().optional(),
  head: z.unknown().optional(),
});

export const commentSchema = z.object({
  id: z.number(),
  body: textSchema,
  user: userSchema,
  updated_at: z.string(),
});

export function toRepo(repository: z.infer<typeof repositorySchema>, installation: number): Repo {
  return {
    installation,
    id: repository.id,
    owner: repository.owner.login,
    name: repository.name,
    defaultBranch: repository.default_branch,
    cloneUrl: repository.clone_url,
    htmlUrl: repository.html_url,
  };
}

export function toTopic({ title, body, user, pull_request, head }: z.infer<typeof issueSchema>): Topic {
  return { title, body, author: user.login, isPull: Boolean(pull_request ?? head) };
}
