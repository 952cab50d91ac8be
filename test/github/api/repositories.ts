import type { TreeEntry } from '../git/bare-repository.ts';
import { userPayload } from '../payloads/accounts.ts';
import { commitPayload } from '../payloads/commits.ts';
import { apiUrl, repositoryPayload, webUrl } from '../payloads/repositories.ts';
import type { Repository } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import { canWrite, roleOf } from '../state/world.ts';
import { type Reply, type RepositoryCall, ok, repositoryRoute } from './route.ts';

const permissionOf = {
  admin: 'admin',
  maintain: 'write',
  write: 'write',
  triage: 'read',
  read: 'read',
  none: 'none',
};
const typeOfMode: Record<string, string> = { '040000': 'dir', '120000': 'symlink', '160000': 'submodule' };

export const repositoryRoutes = [
  repositoryRoute('GET /', 'metadata:read', ({ repository }) => {
    const parent = repository.parent && repositoryPayload(repository.parent);
    return ok({ ...repositoryPayload(repository), parent, network_count: 0, subscribers_count: 0 });
  }),
  repositoryRoute(
    'GET /collaborators/{username}/permission',
    'metadata:read',
    ({ world, repository, params, credential }) => {
      if (!credential?.grant && !(credential && canWrite(repository, credential.account)))
        throw new Refusal(403, 'Must have push access to view collaborator permission.');
      const account = found(
        world.accounts.get(params.username!.toLowerCase()),
        `${params.username} is not a user`,
      );
      const role = account.type === 'Bot' ? 'none' : roleOf(repository, account);
      const user = { ...userPayload(world, account), role_name: role };
      return ok({ permission: permissionOf[role], role_name: role, user });
    },
  ),
  repositoryRoute('GET /contents/{path}', 'contents:read', getContents),
  repositoryRoute('GET /commits/{ref}', 'contents:read', ({ repository, params, headers }) => {
    const sha = commitAt(repository, params.ref!);
    return headers.accept?.includes('.sha') ? raw(Buffer.from(sha)) : ok(commitPayload(repository, sha));
  }),
];

export function commitAt(repository: Repository, ref: string): string {
  return found(repository.git.resolve(ref), `No commit found for SHA: ${ref}`, 422);
}

export function raw(bytes: Buffer): Reply {
  return { status: 200, headers: { 'content-type': 'application/vnd.github.raw; charset=utf-8' }, bytes };
}

/** Base64 in lines of 60, as GitHub sends it. */
export function encodeContent(bytes: Buffer): string {
  return bytes.toString('base64').replaceAll(/.{1,60}/g, '$&\n');
}

function getContents({ repository, params, query, headers }: RepositoryCall): Reply {
  const { git } = repository;
  const ref = query.ref ?? repository.defaultBranch;
  const commit = found(git.resolve(ref), `No commit found for the ref ${ref}`);
  const path = params.path!.replace(/\/$/, '');
  const entry = path ? found(git.readTree(commit, '--', path)[0]) : undefined;
  if (!entry || entry.type === 'tree') {
    const entries = git.readTree(commit, ...(path ? ['--', `${path}/`] : [])).slice(0, 1000);
    return ok(entries.map((each) => entryPayload(repository, ref, each)));
  }
  const payload = entryPayload(repository, ref, entry);
  const bytes = git.readBlob(entry.sha);
  if (headers.accept?.includes('.raw')) return raw(bytes);
  if (payload.type === 'symlink') return ok({ ...payload, target: bytes.toString() });
  if (bytes.length > 1024 * 1024) return ok({ ...payload, encoding: 'none', content: '' });
  return ok({ ...payload, encoding: 'base64', content: encodeContent(bytes) });
}

function entryPayload(repository: Repository, ref: string, { path, sha, mode, type, size = 0 }: TreeEntry) {
  const self = encodeURI(`${apiUrl(repository)}/contents/${path}?ref=${ref}`);
  const git = `${apiUrl(repository)}/git/${type}s/${sha}`;
  const html = encodeURI(`${webUrl(repository)}/${type}/${ref}/${path}`);
  return {
    type: typeOfMode[mode] ?? 'file',
    name: path.split('/').at(-1),
    path,
    sha,
    size,
    url: self,
    git_url: git,
    html_url: html,
    download_url: null,
    _links: { self, git, html },
  };
}
