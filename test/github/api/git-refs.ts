import { z } from 'zod';
import { noCommit } from '../git/bare-repository.ts';
import { type RefUpdate, objectionTo, workflowRefusal } from '../git/ref-rules.ts';
import { nodeId } from '../payloads/accounts.ts';
import { apiUrl } from '../payloads/repositories.ts';
import { moveRef } from '../state/branches.ts';
import type { Repository } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import { pushPolicy } from './access.ts';
import { type RepositoryCall, created, ok, parse, repositoryRoute } from './route.ts';

const creation = z.object({ ref: z.string().regex(/^refs\/.+\/.+/), sha: z.string().length(40) });
const update = z.object({ sha: z.string().length(40), force: z.boolean().default(false) });

export const gitRefRoutes = [
  repositoryRoute('GET /git/ref/{ref}', 'contents:read', ({ repository, params }) =>
    ok(refPayload(repository, `refs/${params.ref}`, found(repository.git.refs('refs/').get(params.ref!)))),
  ),
  repositoryRoute('GET /git/matching-refs/{ref}', 'contents:read', ({ repository, params }) => {
    const matching = [...repository.git.refs('refs/')].filter(([name]) => name.startsWith(params.ref!));
    return ok(matching.map(([name, sha]) => refPayload(repository, `refs/${name}`, sha)));
  }),
  repositoryRoute('POST /git/refs', 'contents:write', (call) => {
    const { git } = call.repository;
    const { ref, sha } = parse(creation, call.body);
    const existing = [...git.refs('refs/').keys()].map((name) => `refs/${name}`);
    if (existing.includes(ref)) throw new Refusal(422, 'Reference already exists');
    found(git.attempt(['check-ref-format', ref]), `${ref} is not a valid ref name.`, 422);
    if (existing.some((name) => name.startsWith(`${ref}/`) || ref.startsWith(`${name}/`))) {
      throw new Refusal(422, 'Reference update failed');
    }
    apply(call, { ref, before: noCommit, after: objectAt(call, sha) });
    return created(refPayload(call.repository, ref, sha));
  }),
  repositoryRoute('PATCH /git/refs/{ref}', 'contents:write', (call) => {
    const { sha, force } = parse(update, call.body);
    const change = { ...current(call), after: objectAt(call, sha) };
    if (!force && !call.repository.git.isAncestor(change.before, sha)) {
      throw new Refusal(422, 'Update is not a fast forward');
    }
    apply(call, change);
    return ok(refPayload(call.repository, change.ref, sha));
  }),
  repositoryRoute('DELETE /git/refs/{ref}', 'contents:write', (call) => {
    if (call.params.ref === `heads/${call.repository.defaultBranch}`) {
      throw new Refusal(422, 'Cannot delete the default branch');
    }
    apply(call, { ...current(call), after: noCommit });
    return { status: 204 };
  }),
];

function current({ repository, params }: RepositoryCall): Omit<RefUpdate, 'after'> {
  const before = found(repository.git.refs('refs/').get(params.ref!), 'Reference does not exist', 422);
  return { ref: `refs/${params.ref}`, before };
}

function objectAt({ repository }: RepositoryCall, sha: string): string {
  return found(repository.git.resolve(sha), 'Object does not exist', 422);
}

function apply({ repository, credential }: RepositoryCall, change: RefUpdate): void {
  const objection = objectionTo(repository.git, change, pushPolicy(repository, credential));
  if (objection) throw new Refusal(objection.startsWith(workflowRefusal) ? 403 : 422, objection);
  moveRef(repository, change.ref, change.after === noCommit ? null : change.after, credential.account);
}

function refPayload(repository: Repository, ref: string, sha: string): object {
  const object = { type: 'commit', sha, url: `${apiUrl(repository)}/git/commits/${sha}` };
  return { ref, node_id: nodeId('REF', ref), url: encodeURI(`${apiUrl(repository)}/git/${ref}`), object };
}
