import { html } from 'hono/html';
import { APP_EVENTS, APP_PERMISSIONS } from '../../needs.ts';
import type { SiteOptions } from '../../server-options.ts';
import { webhookUrlOf } from '../address.ts';
import { type Page, SETUP } from '../layout.ts';
import { manifestOf, registrationUrl } from '../manifest.ts';
import type { Address } from '../progress.ts';

export function appPage(address: Address, site: SiteOptions, state: string, returnUrl: string): Page {
  const manifest = JSON.stringify(manifestOf(address, site, returnUrl));
  return {
    title: 'Create the GitHub App',
    step: 'App',
    body: html`<p class="muted">
        GitHub will ask you to confirm its name, and then send you back. The App is private, so only its owner
        can install it.
      </p>
      <dl>
        <dt>Owner</dt>
        <dd>${address.organisation || 'Your personal account'}</dd>
        <dt>Webhooks to</dt>
        <dd>${webhookUrlOf(address, site)}</dd>
        <dt>May write</dt>
        <dd>${inWords(permissionsAt('write'))}</dd>
        <dt>May read</dt>
        <dd>${inWords(permissionsAt('read'))}</dd>
        <dt>Hears of</dt>
        <dd>${inWords(APP_EVENTS)}</dd>
      </dl>
      <form method="post" action="${registrationUrl(address, site, state)}">
        <input type="hidden" name="manifest" value="${manifest}" />
        <button class="button primary large">Create it on GitHub</button>
      </form>
      <form method="post" action="${SETUP}/back"><button class="button large">Back</button></form>`,
  };
}

function permissionsAt(level: string): string[] {
  return Object.entries(APP_PERMISSIONS).flatMap(([name, held]) => (held === level ? [name] : []));
}

function inWords(names: string[]): string {
  return names.join(', ').replaceAll('_', ' ');
}
