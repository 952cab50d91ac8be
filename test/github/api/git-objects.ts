import { z } from 'zod';
import type { BareRepository, TreeChange } from '../git/bare-repository.ts';
import { nodeId } from '../payloads/accounts.ts';
import { gitCommitPayload } from '../payloads/commits.ts';
import { apiUrl } from '../payloads/repositories.ts';
import { gitHubIdentity, identityOf } from '../state/identities.ts';
import type { Repository } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import { pushPolicy } from './access.ts';
import { encodeContent, raw } from './repositories.ts';
import { type Reply, type RepositoryCall, created, ok, parse, repositoryRoute } from './route.ts';

const blobRequest = z.object({ content: z.string(), encoding: z.enum(['utf-8', 'base64']).default('utf-8') });
const treeEntry = z
  .object({
    path: z.string().refine(isTreePath, 'contains a malformed path component'),
    mode: z.enum(['100644', '100755', '040000', '160000', '120000']),
    sha: z.string().nullish(),
    content: z.string().optional(),
  })
  .refine(
    (entry) => (entry.sha === undefined) !== (entry.content === undefined),
    'Supply either sha or content',
  );
const treeRequest = z.object({ base_tree: z.string().optional(), tree: z.array(treeEntry).min(1) });
const identity = z.object({
  name: z.string(),
  email: z.string(),
  date: z.iso.datetime({ offset: true }).optional(),
});
const commitRequest = z.object({
  message: z.string(),
  tree: z.string(),
  parents: z.array(z.string()).default([]),
  author: identity.optional(),
  committer: identity.optional(),
  signature: z.string().optional(),
});

export const gitObjectRoutes = [
  repositoryRoute('POST /git/blobs', 'contents:write', ({ repository, body }) => {
    const { content, encoding } = parse(blobRequest, body);
    const sha = repository.git.writeBlob(Buffer.from(content, encoding));
    return created({ sha, url: `${apiUrl(repository)}/git/blobs/${sha}` });
  }),
  repositoryRoute('GET /git/blobs/{file_sha}', 'contents:read', ({ repository, params, headers, url }) => {
    const sha = found(repository.git.resolve(params.file_sha!, 'blob'));
    const bytes = repository.git.readBlob(sha);
    if (headers.accept?.includes('.raw')) return raw(bytes);
    const content = { size: bytes.length, encoding: 'base64', content: encodeContent(bytes) };
    return ok({ sha, node_id: nodeId('B', sha), url: url.href, ...content });
  }),
  repositoryRoute('POST /git/trees', 'contents:write', createTree),
  repositoryRoute('GET /git/trees/{tree_sha}', 'contents:read', ({ repository, params, query }) => {
    // The name may be `<ref>:<folder>`, which takes no type suffix.
    const [ref = '', folder] = params.tree_sha!.split(':');
    const root = found(repository.git.resolve(ref, 'tree'));
    const entry = folder ? found(repository.git.readTree(root, '-d', '--', folder)[0]) : undefined;
    return ok(treePayload(repository, entry?.sha ?? root, 'recursive' in query));
  }),
  repositoryRoute('POST /git/commits', 'contents:write', createCommit),
  repositoryRoute('GET /git/commits/{commit_sha}', 'contents:read', ({ repository, params }) =>
    ok(gitCommitPayload(repository, found(repository.git.resolve(params.commit_sha!)))),
  ),
];

function createTree({ repository, credential, body }: RepositoryCall): Reply {
  const { git } = repository;
  const request = parse(treeRequest, body);
  const touchesWorkflow = request.tree.some(({ path }) => path.startsWith('.github/workflows/'));
  if (touchesWorkflow && !pushPolicy(repository, credential).mayChangeWorkflows) {
    throw new Refusal(403, 'Resource not accessible by integration');
  }
  const base =
    request.base_tree &&
    found(git.resolve(request.base_tree, 'tree'), 'base_tree is not a valid tree oid', 422);
  const changes = request.tree.flatMap((entry) => changesFor(git, base, entry));
  return created(treePayload(repository, git.writeTree(base, changes), false));
}

function changesFor(
  git: BareRepository,
  base: string | undefined,
  entry: z.infer<typeof treeEntry>,
): TreeChange[] {
  const { path, mode, sha, content } = entry;
  if (content !== undefined) return [{ path, mode, sha: git.writeBlob(content) }];
  if (sha && mode === '160000') return [{ path, mode, sha }];
  if (sha && mode !== '040000') {
    return [{ path, mode, sha: found(git.resolve(sha, 'blob'), `tree.sha ${sha} is not a valid blob`, 422) }];
  }
  const removals = (base ? git.readTree(base, '-r', '--', path) : []).map((each) => ({ ...each, sha: null }));
  if (!sha && removals.length === 0) throw new Refusal(422, 'GitRPC::BadObjectState');
  if (!sha) return removals;
  const subtree = found(git.resolve(sha, 'tree'), `tree.sha ${sha} is not a valid tree`, 422);
  return [
    ...removals,
    ...git.readTree(subtree, '-r').map((each) => ({ ...each, path: `${path}/${each.path}` })),
  ];
}

function createCommit({ world, repository, credential, body }: RepositoryCall): Reply {
  const { git } = repository;
  const request = parse(commitRequest, body);
  if (git.resolve(request.tree, 'tree') !== request.tree)
    throw new Refusal(422, 'Tree SHA is not a tree object');
  if (request.parents.some((parent) => git.resolve(parent) !== parent)) {
    throw new Refusal(422, 'Parent SHA does not exist or is not a commit object');
  }
  const signed =
    credential.grant !== undefined && !request.author && !request.committer && !request.signature;
  const author = { ...identityOf(world, credential.account), ...request.author };
  const committer = signed ? gitHubIdentity(world) : { ...author, ...request.committer };
  return created(gitCommitPayload(repository, git.writeCommit({ ...request, author, committer, signed })));
}

function treePayload(repository: Repository, sha: string, recursive: boolean): object {
  const tree = repository.git.readTree(sha, ...(recursive ? ['-r', '-t'] : []));
  return { sha, url: `${apiUrl(repository)}/git/trees/${sha}`, tree, truncated: false };
}

function isTreePath(path: string): boolean {
  return path.split('/').every((part) => !['', '.', '..', '.git'].includes(part));
}
