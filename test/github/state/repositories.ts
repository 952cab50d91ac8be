import { join } from 'node:path';
import { BareRepository } from '../git/bare-repository.ts';
import { installationPayload, nodeId, userPayload } from '../payloads/accounts.ts';
import { announce } from './announce.ts';
import type { Account, Installation, Repository, Role } from './model.ts';
import type { World } from './world.ts';

export const defaultRoles: [string, Role][] = [
  ['admin', 'admin'],
  ['maintainer', 'write'],
  ['outsider', 'read'],
  ['contributor', 'read'],
];

type NewRepository = Pick<
  Repository,
  'owner' | 'name' | 'private' | 'defaultBranch' | 'installation' | 'parent'
>;

export function addRepository(world: World, fields: NewRepository): Repository {
  if (world.findRepository(fields.owner.login, fields.name)) {
    throw new Error(
      `${fields.owner.login}/${fields.name} already exists. Give this repository another name.`,
    );
  }
  const id = world.nextId();
  const git = new BareRepository(join(world.directory, `${id}.git`));
  git.initialise(fields.defaultBranch, fields.parent?.git);
  const repository: Repository = {
    ...fields,
    world,
    id,
    git,
    formerNames: [],
    createdAt: world.timestamp(),
    branches: new Map(),
    rules: {},
    roles: new Map(fields.parent ? [] : defaultRoles),
    threads: [],
    checks: [],
    statuses: [],
    runs: [],
  };
  world.repositories.push(repository);
  return repository;
}

export function forkOf(parent: Repository, owner: Account): Repository {
  const { world, name, defaultBranch } = parent;
  const existing = world.repositories.find((each) => each.parent === parent && each.owner === owner);
  if (existing) return existing;
  const fork = addRepository(world, { owner, name, defaultBranch, private: parent.private, parent });
  fork.branches.set(defaultBranch, parent.branches.get(defaultBranch)!);
  fork.git.setRef(`refs/heads/${defaultBranch}`, fork.branches.get(defaultBranch)!);
  return fork;
}

/** The installation with this id, or else the account's own; created on first use. */
export function installationFor(world: World, account: Account, id?: number): Installation {
  const existing = world.installations.find((each) =>
    id === undefined ? each.account === account && !each.deleted : each.id === id,
  );
  if (existing) return existing;
  const installation = { id: id ?? 70_000_001 + world.installations.length, account, deleted: false };
  world.installations.push(installation);
  return installation;
}

export function renameRepository(repository: Repository, name: string, sender: Account): void {
  const from = repository.name;
  repository.formerNames.push(from);
  repository.name = name;
  announce(repository, 'repository', sender, {
    action: 'renamed',
    changes: { repository: { name: { from } } },
  });
}

export function suspend(world: World, installation: Installation, isSuspended: boolean): void {
  installation.suspendedAt = isSuspended ? world.timestamp() : undefined;
  const payload = {
    action: isSuspended ? 'suspend' : 'unsuspend',
    installation: installationPayload(world, installation),
    sender: userPayload(world, world.account('admin')),
  };
  world.emit('webhook', { name: 'installation', payload });
}

export function deselect(repository: Repository, installation: Installation): void {
  const { world } = repository;
  repository.installation = undefined;
  const payload = {
    action: 'removed',
    installation: installationPayload(world, installation),
    repository_selection: 'selected',
    repositories_added: [],
    repositories_removed: [inBrief(repository)],
    requester: null,
    sender: userPayload(world, world.account('admin')),
  };
  world.emit('webhook', { name: 'installation_repositories', payload });
}

function inBrief({ id, name, owner, private: isPrivate }: Repository) {
  return { id, node_id: nodeId('R', id), name, full_name: `${owner.login}/${name}`, private: isPrivate };
}

export function uninstall(world: World, installation: Installation, sender: Account): void {
  installation.deleted = true;
  const repositories = world.repositories.filter((each) => each.installation === installation).map(inBrief);
  const payload = {
    action: 'deleted',
    installation: installationPayload(world, installation),
    repositories,
    sender: userPayload(world, sender),
  };
  world.emit('webhook', { name: 'installation', payload });
}
