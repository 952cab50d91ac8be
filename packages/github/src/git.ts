import type { Engine } from '@muster/engine';
import { MusterError, shortSha } from '@muster/events';
import type { Repository } from '@muster/workspace';
import { type Access, type Client, unlessMissing, unlessRefused } from './client.ts';
import { address, type Repo, repositoryKey } from './origin.ts';

/** The repository's mirror, holding at least the given commits. */
export async function mirrorWith(
  engine: Engine,
  access: Access,
  repo: Repo,
  commits: string[],
): Promise<Repository> {
  const repository = await engine.workspaces.mirror(repositoryKey(repo), `${repo.owner}/${repo.name}`);
  const fetchFrom = (url: string): Promise<unknown> =>
    repository.fetch({ url, token: () => access.token(repo) }, commits);
  try {
    await fetchFrom(repo.cloneUrl);
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    // Git fails in the same way for a rename, a force-push and an outage. The API tells them apart.
    const url = await urlHolding(access.client(repo.installation), repo, commits);
    await fetchFrom(url).catch((again: unknown) => {
      throw again instanceof MusterError ? new GitOutage(again.message) : again;
    });
  }
  return repository;
}

/** Has a status, so that it is waited out as a fault of the API's is. */
class GitOutage extends Error {
  readonly status = 503;
}

async function urlHolding(client: Client, repo: Repo, commits: string[]): Promise<string> {
  const { data } = await client.rest.repos.get(address(repo));
  for (const commit_sha of commits) {
    if (await unlessRefused(client.rest.git.getCommit({ ...address(repo), commit_sha }))) continue;
    throw new MusterError(
      `GitHub no longer has commit ${shortSha(commit_sha)}, as after a force-push. Call the agent again with \`--fresh\` to work on the latest one.`,
    );
  }
  return data.clone_url;
}

export async function findTip(client: Client, repo: Repo, branch: string): Promise<string | undefined> {
  const found = await unlessMissing(client.rest.git.getRef({ ...address(repo), ref: `heads/${branch}` }));
  return found?.data.object.sha;
}

export async function tipOf(client: Client, repo: Repo, branch: string): Promise<string> {
  const tip = await findTip(client, repo, branch);
  if (!tip) throw new MusterError(`The branch ${branch} does not exist.`);
  return tip;
}
