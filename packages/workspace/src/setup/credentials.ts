import { MusterError } from '@muster/events';
import type { Credential } from '@muster/sandbox';
import type { InstallRequest, PrivateRegistry } from './installer.ts';

export function registriesFor(
  registries: PrivateRegistry[],
  { name, fork }: InstallRequest,
): PrivateRegistry[] {
  if (fork !== undefined || name === undefined) return [];
  const names = [name, name.replace(/\/.*/, '/*')].map((each) => each.toLowerCase());
  return registries.filter(({ repositories }) =>
    repositories.some((each) => names.includes(each.toLowerCase())),
  );
}

export function credentialOf({ url, tokenEnv }: PrivateRegistry, env: NodeJS.ProcessEnv): Credential {
  const token = env[tokenEnv]?.trim();
  if (!token)
    throw new MusterError(`${tokenEnv} is not set, so ${url} cannot be used. Set it and restart Muster.`);
  const authorization = token.includes(':')
    ? `Basic ${Buffer.from(token).toString('base64')}`
    : `Bearer ${token}`;
  return { url, authorization };
}
