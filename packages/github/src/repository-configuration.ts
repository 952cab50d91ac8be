import { type Configuration, type Engine, readConfiguration } from '@muster/engine';
import { type AgentFile, MAX_AGENT_FILE_BYTES } from '@muster/registry';
import { LRUCache } from 'lru-cache';
import { type Access, statusOf, unlessMissing } from './client.ts';
import { findTip, mirrorWith, tipOf } from './git.ts';
import { toRepo } from './inbox/payloads.ts';
import type { Repo } from './origin.ts';
import { rememberRepository } from './upkeep/known-repositories.ts';

const ORGANISATION_FOLDERS = ['agents', '.github/agents'];

export interface PinnedConfiguration extends Configuration {
  commit: string;
}

/** Files at a commit never change, so they are read from git once. */
const filesAtCommits = new LRUCache<string, AgentFile[]>({
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: (files) => files.reduce((size, file) => size + (file.content?.length ?? 0), 256),
});

/** Settings and agents as the default branch has them now, or had them at `pinned`. Never a pull request's. */
export async function configurationOf(
  engine: Engine,
  access: Access,
  repo: Repo,
  pinned?: string,
): Promise<PinnedConfiguration> {
  const client = access.client(repo.installation);
  const [commit, organisation] = await Promise.all([
    pinned ?? tipOf(client, repo, repo.defaultBranch),
    organisationAgents(engine, access, repo),
  ]);
  const read = (paths: string[]): Promise<AgentFile[]> => filesAt(engine, access, repo, commit, paths);
  return { commit, ...(await readConfiguration(engine.operator, read, organisation)) };
}

async function organisationAgents(engine: Engine, access: Access, repo: Repo): Promise<AgentFile[]> {
  const client = access.client(repo.installation);
  const found = await unlessMissing(client.rest.repos.get({ owner: repo.owner, repo: '.github' }));
  if (!found) return [];
  const shared = toRepo(found.data, repo.installation);
  await rememberRepository(engine.store, shared);
  // GitHub answers 409 for a repository that has no commits.
  const commit = await findTip(client, shared, shared.defaultBranch).catch((error: unknown) => {
    if (statusOf(error) !== 409) throw error;
  });
  const files = commit ? await filesAt(engine, access, shared, commit, ORGANISATION_FOLDERS) : [];
  return files.map((file) => ({ ...file, path: `${repo.owner}/.github/${file.path}` }));
}

export async function filesAt(
  engine: Engine,
  access: Access,
  repo: Repo,
  commit: string,
  paths: string[],
): Promise<AgentFile[]> {
  const key = JSON.stringify([commit, paths]);
  const known = filesAtCommits.get(key);
  if (known) return known;
  const repository = await mirrorWith(engine, access, repo, [commit]);
  const files = await repository.readFiles(commit, paths, MAX_AGENT_FILE_BYTES);
  filesAtCommits.set(key, files);
  return files;
}
