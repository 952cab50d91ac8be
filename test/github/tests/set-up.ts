import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ProbotOctokit, createProbot } from 'probot';
import { onTestFinished } from 'vitest';
import { type GitHubOptions, startGitHub } from '../index.ts';

const numbered = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join('');

/** A stand-in with one repository and pull request, and a real Probot that keeps every webhook it verifies. */
export async function setUp(options?: GitHubOptions) {
  const github = await startGitHub(options);
  onTestFinished(() => github.close());
  const repository = github.createRepository({
    private: true,
    files: { 'src/cart.js': numbered, 'README.md': 'Shop\n' },
  });
  const pull = repository.openPullRequest({
    files: { 'src/cart.js': numbered.replace('line 10', 'changed') },
  });

  // Only the function form outranks Probot's own throttling, which spaces writes seconds apart.
  const Octokit = ProbotOctokit.defaults((defaults: object) => ({
    ...defaults,
    retry: { enabled: false },
    throttle: { enabled: false },
  }));
  const probot = createProbot({ env: { ...github.env, LOG_LEVEL: 'fatal' }, overrides: { Octokit } });
  const events: { name: string; id: string; payload: object }[] = [];
  await probot.load((app) => {
    app.onAny(({ name, id, payload }) => {
      events.push({ name: 'action' in payload ? `${name}.${payload.action}` : name, id, payload });
    });
  });
  const middleware = await probot.getNodeMiddleware();
  const server = createServer((request, response) => void middleware(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  github.deliverTo(`http://127.0.0.1:${(server.address() as AddressInfo).port}/api/github/webhooks`);

  const octokit = await probot.auth(repository.installationId);
  const where = { owner: repository.owner, repo: repository.name };
  return {
    github,
    repository,
    pull,
    events,
    octokit,
    rest: octokit.rest,
    app: await probot.auth(),
    where,
    thread: { ...where, issue_number: pull.number },
    /** A client with one fixed token. */
    client: (token: string) => new Octokit({ baseUrl: github.apiUrl, auth: { token } }).rest,
    /** The names of the webhooks that the App has had, once all are in. */
    received: () => github.delivered().then(() => events.map(({ name }) => name)),
  };
}
