import { z } from 'zod';
import { appPayload, installationPayload, userPayload } from '../payloads/accounts.ts';
import { repositoryPayload } from '../payloads/repositories.ts';
import type { Account } from '../state/model.ts';
import { Refusal, found } from '../state/refusal.ts';
import type { World } from '../state/world.ts';
import { covers, holds, issueToken, suspended } from './access.ts';
import {
  type Call,
  type Reply,
  appRoute,
  created,
  link,
  ok,
  pageSize,
  paged,
  parse,
  route,
} from './route.ts';

const tokenRequest = z.object({
  repositories: z.array(z.string()).max(500).optional(),
  repository_ids: z.array(z.number()).max(500).optional(),
  permissions: z.record(z.string(), z.enum(['read', 'write'])).optional(),
});

export const appRoutes = [
  appRoute('GET /app', ({ world }) => ok(appPayload(world))),
  appRoute('GET /app/installations', (call) => {
    const installations = call.world.installations.filter((each) => !each.deleted);
    return paged(call, installations, (page) => page.map((each) => installationPayload(call.world, each)));
  }),
  appRoute('GET /app/installations/{installation_id}', (call) =>
    ok(installationPayload(call.world, installationOf(call))),
  ),
  appRoute('GET /repos/{owner}/{repo}/installation', ({ world, params }) => {
    const installation = world.findRepository(params.owner!, params.repo!)?.installation;
    return ok(installationPayload(world, found(installation?.deleted ? undefined : installation)));
  }),
  appRoute('POST /app/installations/{installation_id}/access_tokens', createToken),
  appRoute('GET /app/hook/deliveries', listDeliveries),
  appRoute('POST /app/hook/deliveries/{delivery_id}/attempts', ({ deliveries, params }) => {
    deliveries.redeliver(found(deliveries.log.find((each) => String(each.id) === params.delivery_id)));
    return { status: 202, json: {} };
  }),
  route('GET /installation/repositories', (call) => {
    const credential = found(call.credential, 'Requires authentication', 401);
    const repositories = call.world.repositories.filter((each) => covers(credential, each));
    return paged(call, repositories, (page) => ({
      total_count: repositories.length,
      repositories: page.map(repositoryPayload),
    }));
  }),
  route('DELETE /installation/token', ({ world, credential }) => {
    world.credentials.delete(found(credential, 'Requires authentication', 401).token);
    return { status: 204 };
  }),
  route('GET /user', ({ world, credential }) => {
    const { account, grant } = found(credential, 'Requires authentication', 401);
    if (grant) throw new Refusal(403, 'Resource not accessible by integration');
    return ok(profilePayload(world, account));
  }),
  route('GET /users/{username}', ({ world, params }) =>
    ok(profilePayload(world, found(world.accounts.get(params.username!.toLowerCase())))),
  ),
];

function profilePayload(world: World, account: Account) {
  const profile = {
    name: null,
    email: null,
    bio: null,
    blog: null,
    company: null,
    location: null,
    hireable: null,
  };
  const counts = { followers: 0, following: 0, public_gists: 0, public_repos: 0 };
  const times = { created_at: world.startedAt, updated_at: world.startedAt };
  return { ...userPayload(world, account), ...profile, ...counts, ...times, user_view_type: 'public' };
}

function installationOf({ world, params }: Call) {
  return found(
    world.installations.find((each) => String(each.id) === params.installation_id && !each.deleted),
  );
}

function createToken(call: Call): Reply {
  const { world, body } = call;
  const installation = installationOf(call);
  if (installation.suspendedAt) throw suspended();
  const request = parse(tokenRequest, body);
  const permissions = { metadata: 'read' as const, ...(request.permissions ?? world.permissions) };
  if (!Object.entries(permissions).every(([scope, level]) => holds(world.permissions, scope, level))) {
    throw new Refusal(422, 'The permissions requested are not granted to this installation.');
  }
  const installed = world.repositories.filter((each) => each.installation === installation);
  const named = [...(request.repositories ?? []), ...(request.repository_ids ?? [])].map((key) =>
    found(
      installed.find((each) => each.name === key || each.id === key),
      'There is at least one repository that does not exist or is not accessible to the parent installation.',
      422,
    ),
  );
  const repositories = named.length > 0 ? named : undefined;
  const { token, expiresAt } = issueToken(world, world.bot, { installation, permissions, repositories });
  return created({
    token,
    expires_at: world.timestamp(expiresAt),
    permissions,
    repository_selection: 'selected',
    repositories: repositories?.map(repositoryPayload),
  });
}

function listDeliveries(call: Call): Reply {
  const { cursor, status } = call.query;
  const oldest = call.world.timestamp(call.world.now() - 3 * 24 * 3_600_000);
  const matching = call.deliveries.log
    .filter((each) => each.deliveredAt >= oldest && (!cursor || each.id < BigInt(cursor)))
    .filter((each) => !status || (status === 'failure') === each.status >= 400)
    .toReversed();
  const page = matching.slice(0, pageSize(call));
  const json = page.map((delivery) => ({
    id: delivery.id,
    guid: delivery.guid,
    delivered_at: delivery.deliveredAt,
    redelivery: delivery.redelivery,
    duration: delivery.durationMs / 1000,
    status: delivery.status < 300 ? 'OK' : `Invalid HTTP Response: ${delivery.status}`,
    status_code: delivery.status,
    event: delivery.name,
    action: delivery.payload.action ?? null,
    installation_id: delivery.payload.installation.id,
    repository_id: delivery.payload.repository?.id ?? null,
    throttled_at: null,
  }));
  const more = matching.length > page.length;
  return { ...ok(json), headers: more ? { link: link(call, 'next', 'cursor', page.at(-1)!.id) } : {} };
}
