import { formatDollars } from '@muster/budget';
import { html } from 'hono/html';
import { type Page, SETUP } from '../layout.ts';
import type { TriedModel } from '../progress.ts';

export function ceilingPage(ceiling: string, model: TriedModel): Page {
  return {
    title: 'Set a monthly ceiling',
    step: 'Ceiling',
    news: html`<strong>${model.name}</strong> answered. That cost ${formatDollars(model.cost)}.`,
    body: html`<p class="muted">
        Muster reserves the most that a call could cost before making it, and makes none that would pass the
        ceiling.
      </p>
      <form method="post" action="${SETUP}/ceiling">
        <label class="entry">
          US dollars a month
          <input name="ceiling" value="${ceiling}" inputmode="decimal" required />
          <small
            >For all your repositories together. It is saved as <code>monthly_cost</code> in the server’s
            <code>muster.yml</code>.</small
          >
        </label>
        <button class="button primary large">Start Muster</button>
      </form>`,
  };
}
