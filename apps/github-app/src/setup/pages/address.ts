import { html } from 'hono/html';
import type { SiteOptions } from '../../server-options.ts';
import { isLoopback } from '../address.ts';
import { type Form, type Markup, type Page, SETUP } from '../layout.ts';

export function addressPage(form: Form, site: SiteOptions, browserOrigin: string): Page {
  const relayed = html`<p>
    Webhooks will come through the relay that <code>WEBHOOK_PROXY_URL</code> names.
  </p>`;
  return {
    title: 'Set up Muster',
    step: 'Address',
    body: html`<p class="muted">
        You will create a private GitHub App and give it a model. Each step is saved, so you can stop and come
        back.
      </p>
      <form method="post" action="${SETUP}/address">
        <label class="entry">
          Organisation
          <input name="organisation" value="${form.organisation}" autocapitalize="off" spellcheck="false" />
          <small>The one that owns your repositories. Leave it empty for your personal account.</small>
        </label>
        ${site.WEBHOOK_PROXY_URL ? relayed : routeChoice(form, site, browserOrigin)}
        <button class="button primary large">Continue</button>
      </form>`,
  };
}

function routeChoice(form: Form, { PUBLIC_URL }: SiteOptions, browserOrigin: string): Markup {
  const known = PUBLIC_URL ?? (isLoopback(browserOrigin) ? undefined : browserOrigin);
  const { route = known && 'direct', address = known, relay = 'https://smee.io' } = form;
  return html`<fieldset>
    <legend>How will GitHub reach this server?</legend>
    <div class="option">
      <label>
        <input type="radio" name="route" value="direct" required ${route === 'direct' && 'checked'} />
        <span><strong>At its own address</strong><small>For a server that is on the internet.</small></span>
      </label>
      <label class="entry">
        Public address
        <input
          name="address"
          value="${address}"
          inputmode="url"
          placeholder="https://muster.example.com"
          ${PUBLIC_URL && 'readonly'}
        />
      </label>
    </div>
    <div class="option">
      <label>
        <input type="radio" name="route" value="relay" ${route === 'relay' && 'checked'} />
        <span>
          <strong>Through a relay</strong>
          <small>
            For trying Muster on a laptop. The relay, and anyone who learns your channel’s address, can read
            your issues and comments as they pass. They cannot forge one.
          </small>
        </span>
      </label>
      <label class="entry">Relay server <input name="relay" value="${relay}" inputmode="url" /></label>
    </div>
  </fieldset>`;
}
