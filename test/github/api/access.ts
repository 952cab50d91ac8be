import { type KeyObject, randomBytes } from 'node:crypto';
import { jwtVerify } from 'jose';
import type { PushPolicy } from '../git/ref-rules.ts';
import type { Account, Credential, Permissions, Repository } from '../state/model.ts';
import { Refusal } from '../state/refusal.ts';
import { type World, app, canWrite, roleOf } from '../state/world.ts';

type Scope = 'actions' | 'checks' | 'contents' | 'issues' | 'metadata' | 'pull_requests' | 'statuses';
export type Need = `${Scope}:${'read' | 'write'}`;

/** JWTs are checked against the real time: the App does not share the clock that tests advance. */
export async function verifyAppJwt(publicKey: KeyObject, authorization = ''): Promise<void> {
  const options = { algorithms: ['RS256'], requiredClaims: ['iat', 'exp', 'iss'] };
  const { payload } = await jwtVerify(authorization.replace(/^bearer /i, ''), publicKey, options).catch(
    () => {
      throw new Refusal(401, 'A JSON web token could not be decoded');
    },
  );
  if (![String(app.id), app.clientId].includes(String(payload.iss)))
    throw new Refusal(401, 'Integration not found');
  if (payload.exp! > Date.now() / 1000 + 600) {
    throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
  }
}

export function issueToken(world: World, account: Account, grant?: Credential['grant']): Credential {
  const segments = [36, 240, 64].map((length) => randomBytes(length).toString('base64url'));
  const token = grant ? `ghs_${app.id}_eyJ${segments.join('.')}` : `ghp_${randomBytes(18).toString('hex')}`;
  const credential = { token, account, grant, expiresAt: grant ? world.now() + 3_600_000 : Infinity };
  world.credentials.set(token, credential);
  return credential;
}

/** Undefined without a header; a token that is unknown, expired or uninstalled is refused. */
export function credentialFor(world: World, authorization: string | undefined): Credential | undefined {
  if (!authorization) return undefined;
  const [scheme = '', value = ''] = authorization.split(' ');
  const token = /^basic$/i.test(scheme)
    ? Buffer.from(value, 'base64').toString().replace(/^.*?:/, '')
    : value;
  const credential = world.credentials.get(token);
  if (!credential || credential.expiresAt <= world.now() || credential.grant?.installation.deleted) {
    throw new Refusal(401, 'Bad credentials');
  }
  if (credential.grant?.installation.suspendedAt) throw suspended();
  return credential;
}

export function suspended(): Refusal {
  return new Refusal(403, 'This installation has been suspended');
}

export function canSee(repository: Repository, credential: Credential | undefined): boolean {
  if (!repository.private) return true;
  if (!credential) return false;
  return credential.grant
    ? covers(credential, repository)
    : roleOf(repository, credential.account) !== 'none';
}

export function authorise(
  repository: Repository,
  credential: Credential | undefined,
  needs: Need | Need[],
): void {
  if (!canSee(repository, credential)) throw new Refusal(404, 'Not Found');
  if ([needs].flat().some((need) => allows(repository, credential, need))) return;
  throw new Refusal(
    403,
    `Resource not accessible by ${credential?.grant ? 'integration' : 'personal access token'}`,
  );
}

export function holds(permissions: Permissions, scope: string, level: string): boolean {
  return permissions[scope] === 'write' || permissions[scope] === level;
}

export function pushPolicy(repository: Repository, credential: Credential | undefined): PushPolicy {
  const permissions = credential?.grant?.permissions;
  return {
    rules: repository.rules,
    mayChangeWorkflows: !permissions || holds(permissions, 'workflows', 'write'),
  };
}

function allows(repository: Repository, credential: Credential | undefined, need: Need): boolean {
  const [scope = '', level = ''] = need.split(':');
  if (credential?.grant && covers(credential, repository))
    return holds(credential.grant.permissions, scope, level);
  if (level === 'read') return true;
  if (!credential || credential.grant || scope === 'checks') return false;
  return scope === 'issues' || scope === 'pull_requests' || canWrite(repository, credential.account);
}

export function covers({ grant }: Credential, repository: Repository): boolean {
  if (!grant || grant.installation !== repository.installation) return false;
  return grant.repositories?.includes(repository) ?? true;
}
