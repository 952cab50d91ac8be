import type { Identity } from '../git/commit-object.ts';
import type { Account } from './model.ts';
import type { World } from './world.ts';

export function identityOf(world: World, { id, login }: Account): Identity {
  return { name: login, email: `${id}+${login}@users.noreply.github.com`, date: world.timestamp() };
}

export function gitHubIdentity(world: World): Identity {
  return { name: 'GitHub', email: 'noreply@github.com', date: world.timestamp() };
}

export function accountOf(world: World, { email }: Identity): Account | undefined {
  return world.accounts.values().find((account) => identityOf(world, account).email === email);
}
