import { html } from 'hono/html';
import type { Page } from '../layout.ts';

export function lockedPage(): Page {
  return {
    title: 'Open the link from your terminal',
    body: html`<p class="muted">
        Muster is waiting to be set up. When it started, it printed a link that holds a token.
      </p>
      <p class="muted">If GitHub sent you here, open that link in another tab and then reload this one.</p>`,
  };
}
