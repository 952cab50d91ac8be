import { html } from 'hono/html';
import type { Page } from '../layout.ts';
import type { Address, CreatedApp } from '../progress.ts';

export function donePage(app: CreatedApp, { publicUrl }: Address, credentialsPath: string): Page {
  return {
    title: 'Install it, then comment /agents',
    step: 'Install',
    news: html`Muster is running, and set-up is closed.`,
    body: html`<ol class="instructions">
        <li>
          <strong>Install ${app.name}</strong>
          <p>Choose the repositories that it may work in.</p>
          <a class="button primary large" href="${app.url}/installations/new" target="_blank"
            >Install on GitHub</a
          >
        </li>
        <li>
          <strong>Comment <code>/agents</code> on any issue</strong>
          <p>
            Muster replies with the agents that you can call. If it does not, <code>muster doctor</code> says
            why. In a clone, that is <code>npm run doctor</code>.
          </p>
        </li>
        <li>
          <strong>Watch it work</strong>
          <p>Runs and spending are on <a href="${publicUrl}/dashboard/" target="_blank">the dashboard</a>.</p>
        </li>
      </ol>
      <small
        >The keys are in <code>${credentialsPath}</code>, which only its owner can read. Back it up.</small
      >`,
  };
}
