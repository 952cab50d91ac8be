import { PROVIDERS } from '@muster/models';
import { html } from 'hono/html';
import { type Form, type Markup, type Page, SETUP } from '../layout.ts';
import type { CreatedApp } from '../progress.ts';

/** `found` is the variable of a key that the environment has already. */
export function modelPage(form: Form, app: CreatedApp, found: string | undefined): Page {
  const fromEnvironment = html`<p>
    Muster was started with <code>${found}</code>, and will save it. To use another, restart without that one.
  </p>`;
  return {
    title: 'Give it a model',
    step: 'Model',
    news: html`GitHub created <strong>${app.name}</strong>, and its key is saved.`,
    body: html`<p class="muted">
        One provider is enough. Muster tries it with a single call of a few tokens, and shows what that cost.
      </p>
      <form method="post" action="${SETUP}/model">
        ${found ? fromEnvironment : keyEntry(form)}
        <button class="button primary large">Try it</button>
      </form>`,
  };
}

/** The key is never sent back to the browser. */
function keyEntry({ provider = 'Anthropic', server = 'http://localhost:11434' }: Form): Markup {
  const choices = PROVIDERS.map(
    ({ label }) =>
      html`<label
        ><input
          type="radio"
          name="provider"
          value="${label}"
          ${label === provider && 'checked'}
        />${label}</label
      >`,
  );
  return html`<fieldset>
      <legend>Provider</legend>
      <div class="choices">${choices}</div>
    </fieldset>
    <label class="entry for-key">
      API key
      <input type="password" name="key" autocomplete="off" />
      <small>It is kept on this server, and sent only to the provider.</small>
    </label>
    <label class="entry for-ollama">
      Ollama’s address
      <input name="server" value="${server}" inputmode="url" />
      <small>Run <code>ollama pull qwen3</code> there first.</small>
    </label>`;
}
