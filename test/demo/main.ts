import { once } from 'node:events';
import { parseArgs, styleText } from 'node:util';
import { startScriptedModel } from '../models/scripted-model.ts';
import { startApp } from '../support/app.ts';
import { dashboardEnv } from '../support/dashboard.ts';
import { debuggerDemo } from './debugger.ts';
import { type Demo, narrate } from './demo.ts';
import { teamDemo } from './team.ts';

const DEMOS: Record<string, Demo> = { debugger: debuggerDemo, team: teamDemo };
const PROVIDER_VARIABLE = /^(?:OPENAI|ANTHROPIC|GOOGLE_GENERATIVE_AI|OLLAMA)_(?:API_KEY|BASE_URL)$/;

const { values, positionals } = parseArgs({
  options: { live: { type: 'boolean' }, serve: { type: 'boolean' } },
  allowPositionals: true,
});
const demo = DEMOS[positionals[0] ?? 'debugger'];
const keys = Object.entries(process.env).filter(([name]) => PROVIDER_VARIABLE.test(name));
if (!demo) fail(`The demos are: ${Object.keys(DEMOS).join(', ')}.`);
if (values.live && keys.length === 0)
  fail('--live needs a model key, such as ANTHROPIC_API_KEY or OPENAI_API_KEY.');

console.log(
  styleText(
    'bold',
    'The App, the sandbox, git and the tests are real. GitHub is a stand-in on this machine.',
  ),
);
console.log(
  values.live
    ? 'The model is real, and your key pays for it.'
    : 'The model is scripted, so its words are fixed and its costs are notional. Add `-- --live` to use your own key.',
);

const model = values.live ? undefined : await startScriptedModel(demo.script);
const dashboard = values.serve ? await dashboardEnv() : {};
const app = await startApp({ env: { ...(model?.env ?? Object.fromEntries(keys)), ...dashboard } });
try {
  await demo.play(app.github);
  if (values.serve) {
    narrate(`The dashboard is at ${app.url()}/dashboard/ until you press Ctrl-C. Sign in as admin.`);
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  }
} finally {
  await app.close();
  await model?.close();
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}
