import type { Settings } from '@muster/engine';
import { type Client, unlessMissing } from './client.ts';
import { address, type Repo } from './origin.ts';

const RANKS = ['none', 'write', 'maintain', 'admin'] as const;

/** Anything below write is `none`. */
export type Role = (typeof RANKS)[number];

/** Asks GitHub each time. An inconclusive answer throws, so that it is retried and never taken as yes or no. */
export async function roleOf(client: Client, repo: Repo, username: string): Promise<Role> {
  const found = await unlessMissing(
    client.rest.repos.getCollaboratorPermissionLevel({ ...address(repo), username }),
  );
  if (found?.data.permission === 'admin') return 'admin';
  if (found?.data.permission !== 'write') return 'none';
  return found.data.role_name === 'maintain' ? 'maintain' : 'write';
}

export function meets(role: Role, required: Settings['requiredRole']): boolean {
  return RANKS.indexOf(role) >= RANKS.indexOf(required);
}
