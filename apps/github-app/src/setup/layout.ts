import { dashboardLook } from '@muster/dashboard';
import type { Context } from 'hono';
import { html, raw } from 'hono/html';
import { STYLES } from './styles.ts';

export const SETUP = '/setup';

const STEPS = ['Address', 'App', 'Model', 'Ceiling', 'Install'] as const;

export type Markup = ReturnType<typeof html>;
export type Form = Record<string, string | undefined>;

export interface Page {
  title: string;
  step?: (typeof STEPS)[number];
  /** What the last step achieved. */
  news?: Markup;
  problem?: string;
  body: Markup;
}

export async function render(context: Context, page: Page, status: 200 | 401 | 422 = 200): Promise<Response> {
  const { stylesheet, icon } = await dashboardLook();
  const { title, step, news, problem, body } = page;
  const document = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Muster</title>
        <link rel="icon" href="${icon}" />
        <link rel="stylesheet" href="${stylesheet}" />
        ${raw(`<style nonce="${context.get('secureHeadersNonce')}">${STYLES}</style>`)}
      </head>
      <body>
        <main class="setup">
          <p class="brand"><img src="${icon}" alt="" width="24" height="24" /> Muster</p>
          ${step && trail(step)}
          <div class="card gate-card">
            ${news && !problem && html`<div class="notice good"><div>${news}</div></div>`}
            <h1>${title}</h1>
            ${problem && html`<div class="notice bad" role="alert"><div>${problem}</div></div>`} ${body}
          </div>
        </main>
      </body>
    </html>`;
  return context.html(document, status, { 'cache-control': 'no-store' });
}

function trail(current: (typeof STEPS)[number]): Markup {
  const items = STEPS.map(
    (name) => html`<li aria-current="${name === current ? 'step' : 'false'}">${name}</li>`,
  );
  return html`<ol class="trail" aria-label="Steps">
    ${items}
  </ol>`;
}
