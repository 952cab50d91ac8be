import type { Engine } from '@muster/engine';
import { MusterError } from '@muster/events';
import type { Repository } from '@muster/workspace';
import { type Access, type Client, unlessMissing } from './client.ts';
import { address, type Repo, repositoryKey } from './origin.ts';

/** The repository's mirror, holding at least the given commits. */
export async function mirrorWith(
  engine: Engine,
  access: Access,
  repo: Repo,
  commits: string[],
): Promise<Repository> {
  const repository = await engine.workspaces.mirror(repositoryKey(repo), `${repo.owner}/${repo.name}`);
  await repository.fetch({ url: repo.cloneUrl, token: () => access.token(repo.installation) }, commits);
  return repository;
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
