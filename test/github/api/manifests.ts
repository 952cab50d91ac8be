import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { webhookSecret } from '../deliveries.ts';
import { appPayload } from '../payloads/accounts.ts';
import { found } from '../state/refusal.ts';
import type { World } from '../state/world.ts';
import { type Incoming, type Reply, created, route } from './route.ts';
import { client } from './sign-in.ts';

const CODE_MS = 60 * 60_000;
const NEW_APP = /^POST (?:\/organizations\/(?<organisation>[^/]+))?\/settings\/apps\/new$/;

const manifestSchema = z.strictObject({
  name: z.string().max(34).optional(),
  description: z.string().optional(),
  url: z.url(),
  hook_attributes: z.strictObject({ url: z.url(), active: z.boolean().optional() }),
  redirect_url: z.url(),
  callback_urls: z.array(z.url()).max(10).optional(),
  public: z.boolean().optional(),
  default_permissions: z.record(z.string(), z.enum(['read', 'write'])).default({}),
  default_events: z.array(z.string()).default([]),
});

export interface Registration {
  organisation?: string;
  manifest: z.infer<typeof manifestSchema>;
  /** All that the browser sent with it: address, headers and form. */
  sent: string;
  code: string;
  expiresAt: number;
  pem: string;
}

/** The page that a manifest is posted to. Whatever it is called, the App that comes of it is the stand-in's own. */
export function manifestPage(world: World, pem: string): (request: Incoming) => Reply | undefined {
  return ({ method, url, headers, content }) => {
    const match = NEW_APP.exec(`${method} ${url.pathname}`);
    if (!match) return undefined;
    const form = new URLSearchParams(content.toString());
    const manifest = manifestSchema.parse(JSON.parse(form.get('manifest') ?? ''));
    const code = randomUUID();
    const sent = JSON.stringify([url, headers, content.toString()]);
    const organisation = match.groups?.organisation;
    world.registrations.push({ organisation, manifest, sent, code, expiresAt: world.now() + CODE_MS, pem });

    const back = new URL(manifest.redirect_url);
    back.search = new URLSearchParams({ code, state: url.searchParams.get('state') ?? '' }).toString();
    const page = `<!doctype html><html lang="en"><title>The GitHub stand-in</title><link rel="icon" href="data:,">
      <h1>The GitHub stand-in</h1><a href="${back.href.replaceAll('&', '&amp;')}">Create GitHub App</a>`;
    return { status: 200, headers: { 'content-type': 'text/html; charset=utf-8' }, bytes: Buffer.from(page) };
  };
}

export const manifestRoute = {
  ...route('POST /app-manifests/{code}/conversions', ({ world, params }) => {
    const registration = found(
      world.registrations.find(({ code, expiresAt }) => code === params.code && world.now() < expiresAt),
    );
    registration.expiresAt = 0;
    // From here on the App can do only what it asked for.
    for (const name of Object.keys(world.permissions)) Reflect.deleteProperty(world.permissions, name);
    Object.assign(world.permissions, { metadata: 'read' }, registration.manifest.default_permissions);
    const secrets = { pem: registration.pem, webhook_secret: webhookSecret, client_secret: client.secret };
    return created({ ...appPayload(world), ...secrets });
  }),
  asClient: true,
};
