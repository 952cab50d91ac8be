import { Octokit } from '@octokit/rest';
import { expect, it, onTestFinished } from 'vitest';
import { startGitHub } from '../../../test/github/index.ts';
import type { Thread } from './origin.ts';
import { commentsOn } from './thread-comments.ts';

it.each([0, 100, 101, 1050])('gives %i comments in order, and asks for each page once', async (count) => {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const issue = github
    .createRepository({ owner: 'acme', name: 'shop', files: { 'README.md': '' } })
    .openIssue();
  const bodies = Array.from({ length: count }, (_, index) => `Comment ${index}`);
  for (const body of bodies) issue.comment(body);

  const thread = { repo: { owner: 'acme', name: 'shop' }, number: issue.number } as Thread;
  const comments = await commentsOn(
    new Octokit({ baseUrl: github.apiUrl, auth: github.personalToken('maintainer') }),
    thread,
  );
  expect(comments.map(({ body }) => body)).toEqual(bodies);
  expect(github.requests).toHaveLength(Math.ceil(count / 100) || 1);
});
