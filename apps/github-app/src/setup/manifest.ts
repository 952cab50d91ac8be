import { asPerson, CALLBACK_PATH, webUrlOf } from '@muster/dashboard';
import { messageOf, MusterError } from '@muster/events';
import { statusOf } from '@muster/github';
import { setIn } from '../credentials.ts';
import { APP_EVENTS, APP_PERMISSIONS } from '../needs.ts';
import type { SiteOptions } from '../server-options.ts';
import { webhookUrlOf } from './address.ts';
import type { Address, CreatedApp } from './progress.ts';

/** GitHub's names are unique and at most this long. Its page lets the person change ours. */
const LONGEST_NAME = 34;

export function manifestOf(address: Address, site: SiteOptions, returnUrl: string): object {
  const suffix = address.organisation || crypto.randomUUID().slice(0, 6);
  return {
    name: `Muster ${suffix}`.slice(0, LONGEST_NAME),
    description: 'Specialist agents: proven, reviewed fixes with a cost receipt.',
    public: false,
    url: address.publicUrl,
    hook_attributes: { url: webhookUrlOf(address, site) },
    redirect_url: returnUrl,
    callback_urls: [`${address.publicUrl}${CALLBACK_PATH}`],
    default_permissions: APP_PERMISSIONS,
    default_events: APP_EVENTS,
  };
}

/** Where the browser posts the manifest. */
export function registrationUrl({ organisation }: Address, site: SiteOptions, state: string): string {
  const owner = organisation && `/organizations/${organisation}`;
  return `${webUrlOf(site.baseUrl)}${owner}/settings/apps/new?state=${state}`;
}

/** GitHub gives the App's secrets for its code once, and never shows them again. */
export async function collectApp(code: string, address: Address, site: SiteOptions): Promise<CreatedApp> {
  const { data } = await asPerson(site.baseUrl)
    .rest.apps.createFromManifest({ code })
    .catch((error: unknown) => {
      throw new MusterError(
        statusOf(error) === 404
          ? 'GitHub’s code has been used, or is over an hour old. Delete that App on GitHub, and create it again here.'
          : `GitHub did not hand over the App’s key: ${messageOf(error)}. Reload this page to ask again.`,
      );
    });
  return {
    name: data.name,
    url: data.html_url,
    variables: setIn({
      APP_ID: String(data.id),
      PRIVATE_KEY: data.pem,
      WEBHOOK_SECRET: data.webhook_secret ?? undefined,
      GITHUB_CLIENT_ID: data.client_id,
      GITHUB_CLIENT_SECRET: data.client_secret,
      PUBLIC_URL: address.publicUrl,
      WEBHOOK_PROXY_URL: address.relayUrl,
    }),
  };
}
