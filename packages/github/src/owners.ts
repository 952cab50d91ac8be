import type { Engine } from '@muster/engine';
import type { App } from './bot.ts';
import type { Repo } from './origin.ts';

/** Anyone can install a public App, and is an admin of their own repositories. */
export function isServed(
  { operator }: Pick<Engine, 'operator'>,
  app: App,
  repo: Pick<Repo, 'owner'>,
): boolean {
  const owners = operator.settings.owners ?? [app.owner];
  return owners.some((owner) => owner?.toLowerCase() === repo.owner.toLowerCase());
}

export function notServed({ owner }: Repo): string {
  return `This Muster server does not work for \`${owner}\`. Its operator can add that account to \`owners\` in the server’s muster.yml.`;
}
