import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../e2e/local.ts';
import { startGitHub } from '../github/index.ts';
import { dashboardEnv } from '../support/dashboard.ts';
import { startRelay } from '../support/relay.ts';
import { say } from '../support/scripts.ts';
import { inspect, openPage, press, see } from './browser.ts';

test('a laptop goes from no credentials to `/agents`, with a restart on the way', async () => {
  const [github, relay] = [await startGitHub({ permissions: {} }), await startRelay()];
  onTestFinished(() => github.close());
  const turns = [{ status: 401, error: 'invalid x-api-key' }, say('Yes.')];
  const machine = await openProject(() => turns.shift()!);
  const key = machine.model.env.ANTHROPIC_API_KEY!;
  const { GHE_HOST, GHE_PROTOCOL } = github.env;
  // Another host name than the stand-in's, so that the way back from GitHub crosses sites.
  const site = { HOST: 'localhost', PORT: (await dashboardEnv()).PORT };
  Object.assign(machine.env, site, { GHE_HOST, GHE_PROTOCOL, ANTHROPIC_API_KEY: undefined });

  async function startServer() {
    const server = machine.cli(['serve']);
    async function stop() {
      server.child.kill('SIGKILL');
      await server;
    }
    onTestFinished(stop);
    for await (const line of createInterface(server.child.stdout)) return { line, stop };
    throw new Error((await server).stderr);
  }

  const first = await startServer();
  const link = new URL(/http\S+/.exec(first.line)![0]);
  const page = await openPage();
  await page.goto(link.origin);
  await see(page, 'Open the link from your terminal');
  await inspect(page, 'setup-locked');

  await page.goto(link.href);
  expect(page.url()).toBe(`${link.origin}/setup`);
  await inspect(page, 'setup-address');
  await page.getByLabel('Organisation').fill('acme');
  await page.getByLabel('At its own address').check();
  await page.getByLabel('Public address').fill(link.origin);
  await press(page, 'Continue');
  await see(page, `GitHub cannot reach ${link.origin}`);
  await page.getByLabel('Through a relay').check();
  await page.getByLabel('Relay server').fill(relay.url);
  await inspect(page, 'setup-relay');
  await press(page, 'Continue');
  await see(page, `${relay.url}/channel`);
  await inspect(page, 'setup-app');

  await press(page, 'Create it on GitHub');
  await see(page, 'The GitHub stand-in');
  const { organisation, manifest, sent } = github.registrations[0]!;
  expect(organisation).toBe('acme');
  expect(sent).not.toContain(link.searchParams.get('token'));
  await first.stop();
  await startServer();
  await press(page, 'Create GitHub App');
  await see(page, 'its key is saved');
  await inspect(page, 'setup-model');

  await page.getByLabel('API key').fill('dummy-key-that-is-wrong');
  await press(page, 'Try it');
  await see(page, 'invalid x-api-key');
  await inspect(page, 'setup-bad-key');
  await page.getByLabel('API key').fill(key);
  await press(page, 'Try it');
  await see(page, /answered\. That cost \$0\.00/);
  await inspect(page, 'setup-ceiling');

  await page.getByLabel('US dollars a month').fill('50');
  await press(page, 'Start Muster');
  await see(page, 'Install it, then comment /agents');
  await inspect(page, 'setup-done');
  expect(await page.getByRole('link', { name: 'Install on GitHub' }).getAttribute('href')).toBe(
    `${github.url}/apps/muster/installations/new`,
  );

  github.deliverTo(manifest.hook_attributes.url);
  const issue = github.createRepository({ files: { 'README.md': 'A shop.' } }).openIssue();
  issue.comment('/agents');
  await github.until(() => issue.botComment('debugger'));

  await page.goto(`${link.origin}/dashboard/`);
  await press(page, 'Sign in with GitHub');
  expect(manifest.callback_urls).toEqual([new URL(page.url()).searchParams.get('redirect_uri')]);
  await press(page, 'admin');
  await see(page, 'No runs yet');
});
