/** What set-up adds to the dashboard's stylesheet. It is in each page, because the last one outlives these routes. */
export const STYLES = `
.setup { display: grid; gap: 18px; width: min(580px, 100%); margin: 0 auto; padding: min(8vh, 8vw) 16px 48px; text-wrap: pretty; }
.setup .gate-card { width: 100%; padding: min(32px, 6vw); }
.setup form { display: grid; gap: 18px; }
.setup input:not([type='radio']) { width: 100%; min-height: 36px; }
.setup legend { margin-bottom: 6px; padding: 0; font-weight: 520; }
.setup dl { display: grid; grid-template-columns: auto 1fr; gap: 8px 20px; padding: 14px 16px; border: 1px solid var(--line); border-radius: 8px; }
.setup dt { color: var(--muted); white-space: nowrap; }
.setup dd, .setup .notice { overflow-wrap: anywhere; }
.setup .instructions .button { margin-top: 8px; padding: 0 18px; }
.setup .instructions code { white-space: nowrap; }
@media (width < 480px) { .setup dl { grid-template-columns: 1fr; gap: 0; } .setup dd + dt { margin-top: 8px; } }
.trail { display: grid; grid-auto-columns: 1fr; grid-auto-flow: column; gap: 6px; padding: 0; list-style: none; color: var(--muted); font-size: 12px; }
.trail li { padding-top: 6px; border-top: 3px solid var(--solid); }
.trail [aria-current='step'] { color: var(--text); font-weight: 590; }
.trail [aria-current='step'] ~ li { border-color: var(--strong-line); }
.entry { display: grid; gap: 4px; font-weight: 520; }
.entry input { font-weight: 400; }
.option { display: grid; gap: 10px; margin-top: 8px; padding: 12px 14px; border: 1px solid var(--strong-line); border-radius: 8px; }
.option:has(:checked) { border-color: var(--accent); box-shadow: 0 0 0 1px var(--accent); }
.option:not(:has(:checked)) .entry { display: none; }
.option .entry { margin-left: 24px; }
.option > :first-child { display: flex; align-items: start; gap: 10px; cursor: pointer; }
.option [type='radio'] { flex: none; width: 14px; min-height: 20px; accent-color: var(--solid); }
form:has([value='Ollama']:checked) .for-key, form:not(:has([value='Ollama']:checked)) .for-ollama { display: none; }
`;
