import { z } from 'zod';
import { isFailure } from '../ci/outcome.ts';
import type { Repo } from '../origin.ts';
import { issueSchema, toTopic } from './payloads.ts';
import type { Signal } from './signal.ts';

const endedCheckSchema = z.object({
  action: z.literal('completed'),
  check_run: z.object({
    name: z.string(),
    head_sha: z.string(),
    conclusion: z.string(),
    /** GitHub lists none from a fork, and does list those that a fork of this repository has opened elsewhere. */
    pull_requests: z.array(
      z.object({ number: z.number(), base: z.object({ repo: z.object({ id: z.number() }) }) }),
    ),
  }),
});

const labelledSchema = z.object({
  action: z.literal('labeled'),
  label: z.object({ name: z.string() }),
  issue: issueSchema.optional(),
  pull_request: issueSchema.optional(),
});

/** The commit whose check has just ended, if that is what a webhook tells. */
export function checkedCommit(payload: unknown): string | undefined {
  return endedCheckSchema.safeParse(payload).data?.check_run.head_sha;
}

export function failedChecks(repo: Repo, payload: unknown): Signal[] {
  const check = endedCheckSchema.safeParse(payload).data?.check_run;
  if (!check || !isFailure(check.conclusion)) return [];
  return check.pull_requests
    .filter(({ base }) => base.repo.id === repo.id)
    .map(({ number }) => ({
      kind: 'failed-check',
      thread: { repo, number },
      name: check.name,
      commit: check.head_sha,
    }));
}

export function labelled(repo: Repo, payload: unknown, sender: string): Signal | undefined {
  const { data } = labelledSchema.safeParse(payload);
  const issue = data?.issue ?? data?.pull_request;
  if (!data || !issue) return undefined;
  return {
    kind: 'label',
    sender,
    thread: { repo, number: issue.number },
    topic: toTopic(issue),
    name: data.label.name,
  };
}
