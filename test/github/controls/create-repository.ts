import { type Files, commitFiles } from '../state/branches.ts';
import { addRepository, installationFor } from '../state/repositories.ts';
import type { World } from '../state/world.ts';
import { RepositoryHandle } from './repository.ts';

export interface RepositoryOptions {
  files: Files;
  /** Default: the organisation `acme`. */
  owner?: string;
  /** Default: `shop`, then `shop-2` and so on. */
  name?: string;
  private?: boolean;
  /** Default: `main`. */
  defaultBranch?: string;
  /** An installation's id, or false to leave the App out. Default: one installation an owner. */
  installation?: number | false;
}

/** Sends no webhook: the repository is there before the test begins. */
export function createRepository(world: World, options: RepositoryOptions): RepositoryHandle {
  const owner = world.account(options.owner ?? 'acme', 'Organization');
  const count = world.repositories.filter((each) => each.owner === owner).length;
  const { files, name = count === 0 ? 'shop' : `shop-${count + 1}`, defaultBranch = 'main' } = options;
  const installation =
    options.installation === false ? undefined : installationFor(world, owner, options.installation);
  const repository = addRepository(world, {
    owner,
    name,
    defaultBranch,
    installation,
    private: options.private ?? false,
  });
  const sha = commitFiles(repository, {
    files,
    message: 'Start the project',
    author: world.account('maintainer'),
  });
  repository.git.setRef(`refs/heads/${defaultBranch}`, sha);
  repository.branches.set(defaultBranch, sha);
  return new RepositoryHandle(repository);
}
