import { z } from 'zod';
import { nodeId } from '../payloads/accounts.ts';
import { annotationPayload, checkPayload } from '../payloads/checks.ts';
import { apiUrl, repositoryPayload } from '../payloads/repositories.ts';
import { addCheck, latest, updateCheck } from '../state/checks.ts';
import { type Check, conclusions } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import { app } from '../state/world.ts';
import { commitAt } from './repositories.ts';
import { type Reply, type RepositoryCall, created, ok, paged, parse, repositoryRoute } from './route.ts';

const bytes = (limit: number) =>
  z.string().refine((text) => Buffer.byteLength(text) <= limit, `Only ${limit} bytes are allowed`);

const annotation = z
  .object({
    path: z.string(),
    start_line: z.int(),
    end_line: z.int(),
    start_column: z.int().optional(),
    end_column: z.int().optional(),
    annotation_level: z.enum(['notice', 'warning', 'failure']),
    message: bytes(65_536),
    title: z.string().max(255).optional(),
    raw_details: bytes(65_536).optional(),
  })
  .refine(
    (each) => each.start_line === each.end_line || (each.start_column ?? each.end_column) === undefined,
    'Columns are allowed only when start_line and end_line are the same',
  );
const output = z.object({
  title: z.string().optional(),
  summary: bytes(65_535),
  text: bytes(65_535).optional(),
  annotations: z.array(annotation).max(50).optional(),
});
const action = z.object({
  label: z.string().max(20),
  description: z.string().max(40),
  identifier: z.string().max(20),
});
const update = z
  .object({
    name: z.string().min(1),
    status: z.enum(['queued', 'in_progress', 'completed']),
    conclusion: z.enum(conclusions),
    external_id: z.string(),
    details_url: z.url(),
    started_at: z.iso.datetime({ offset: true }),
    completed_at: z.iso.datetime({ offset: true }),
    output,
    actions: z.array(action).max(3),
  })
  .partial();
const creation = update
  .required({ name: true })
  .extend({ head_sha: z.string().length(40), output: output.required({ title: true }).optional() });

export const checkRoutes = [
  repositoryRoute('POST /check-runs', 'checks:write', ({ repository, body }) => {
    const request = parse(creation, body);
    const sha = commitAt(repository, request.head_sha);
    return created(checkPayload(addCheck(repository, { app: app.slug, name: request.name, sha }, request)));
  }),
  repositoryRoute('PATCH /check-runs/{check_run_id}', 'checks:write', (call) => {
    const check = checkOf(call);
    if (check.app !== app.slug)
      throw new Refusal(403, 'A check run can be changed only by the App that created it.');
    updateCheck(check, parse(update, call.body));
    return ok(checkPayload(check));
  }),
  repositoryRoute('GET /check-runs/{check_run_id}', 'checks:read', (call) => ok(checkPayload(checkOf(call)))),
  repositoryRoute('GET /check-runs/{check_run_id}/annotations', 'checks:read', (call) => {
    const check = checkOf(call);
    return paged(call, check.annotations, (page) => page.map((each) => annotationPayload(check, each)));
  }),
  repositoryRoute('GET /commits/{ref}/check-runs', 'checks:read', listChecks),
  repositoryRoute('GET /commits/{ref}/status', 'statuses:read', combinedStatus),
];

function checkOf({ repository, params }: RepositoryCall): Check {
  return found(repository.checks.find(({ id }) => String(id) === params.check_run_id));
}

function listChecks(call: RepositoryCall): Reply {
  const { check_name: name, status, filter, app_id: appId } = call.query;
  const sha = commitAt(call.repository, call.params.ref!);
  const all = call.repository.checks.filter((check) => check.sha === sha);
  const checks = (filter === 'all' ? all : latest(all))
    .map(checkPayload)
    .filter((check) => (!name || check.name === name) && (!status || check.status === status))
    .filter((check) => !appId || String(check.app.id) === appId)
    .toSorted((first, second) => second.id - first.id);
  return paged(call, checks, (page) => ({ total_count: checks.length, check_runs: page }));
}

function combinedStatus({ repository, params }: RepositoryCall): Reply {
  const sha = commitAt(repository, params.ref!);
  const url = `${apiUrl(repository)}/commits/${sha}`;
  const all = repository.statuses.filter((status) => status.sha === sha);
  const statuses = [...new Map(all.map((status) => [status.context, status])).values()];
  const states = new Set(statuses.map((status) => status.state));
  const unfailed = states.size === 0 || states.has('pending') ? 'pending' : 'success';
  return ok({
    sha,
    state: states.has('failure') || states.has('error') ? 'failure' : unfailed,
    total_count: statuses.length,
    statuses: statuses.map(({ id, context, state, description, targetUrl, createdAt }) => ({
      id,
      node_id: nodeId('SC', id),
      context,
      state,
      description: description ?? null,
      target_url: targetUrl ?? null,
      avatar_url: null,
      url: `${apiUrl(repository)}/statuses/${sha}`,
      created_at: createdAt,
      updated_at: createdAt,
    })),
    repository: repositoryPayload(repository),
    commit_url: url,
    url: `${url}/status`,
  });
}
