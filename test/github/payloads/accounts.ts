import { APP_EVENTS } from '../../../apps/github-app/src/needs.ts';
import type { Account, Installation } from '../state/model.ts';
import { type World, app } from '../state/world.ts';

/** What the App hears. Only the stand-in's own tests listen for pushes. */
export const events = [...APP_EVENTS, 'push'];

export function nodeId(kind: string, id: number | string): string {
  return `${kind}_${Buffer.from(String(id)).toString('base64url')}`;
}

/** GitHub's `<name>_url` fields, for resources that sit under `base`. */
export function links(base: string, names: string): Record<string, string> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${name}_url`, `${base}/${name}`]));
}

export function userPayload(world: World, { id, login, type }: Account) {
  const url = `${world.api}/users/${encodeURIComponent(login)}`;
  return {
    login,
    id,
    node_id: nodeId('U', id),
    type,
    site_admin: false,
    gravatar_id: '',
    url,
    html_url: `${world.url}/${encodeURIComponent(login)}`,
    ...links(
      url,
      'avatar events followers following gists organizations received_events repos starred subscriptions',
    ),
  };
}

export function appPayload(world: World, slug = app.slug) {
  const ours = slug === app.slug;
  const id = ours ? app.id : world.account(`${slug}[bot]`).id;
  return {
    id,
    slug,
    node_id: nodeId('A', id),
    client_id: ours ? app.clientId : `Iv1.${slug}`,
    owner: userPayload(world, world.account('acme', 'Organization')),
    name: slug,
    description: null,
    external_url: `${world.url}/apps/${slug}`,
    html_url: `${world.url}/apps/${slug}`,
    created_at: world.startedAt,
    updated_at: world.startedAt,
    permissions: ours ? world.permissions : { checks: 'write' },
    events: ours ? events : [],
  };
}

export function installationPayload(world: World, { id, account, suspendedAt }: Installation) {
  return {
    id,
    app_id: app.id,
    app_slug: app.slug,
    // The REST description asks for an enterprise's fields as well as a user's.
    account: {
      ...userPayload(world, account),
      name: account.login,
      slug: account.login,
      created_at: null,
      updated_at: null,
    },
    target_id: account.id,
    target_type: account.type,
    repository_selection: 'selected',
    permissions: world.permissions,
    events,
    access_tokens_url: `${world.api}/app/installations/${id}/access_tokens`,
    repositories_url: `${world.api}/installation/repositories`,
    html_url: `${world.url}/settings/installations/${id}`,
    single_file_name: null,
    suspended_at: suspendedAt ?? null,
    suspended_by: null,
    created_at: world.startedAt,
    updated_at: world.startedAt,
  };
}
