import { text } from 'node:stream/consumers';
import { DAY_MS } from '@muster/events';
import type { Store } from '@muster/store';
import { expect, test, vi } from 'vitest';
import { openWorld } from '../e2e/world.ts';
import { dashboardEnv } from '../support/dashboard.ts';
import { hang } from '../support/scripts.ts';
import { storePastRun } from '../support/past-runs.ts';
import { inspect, openPage, press, see } from './browser.ts';

const SETTINGS = '# Agreed by the team.\nmax_cost: 1.25 # per run\nverify: node --test\n';
const files = {
  '.github/agents/debugger.md':
    '---\ndescription: Our own debugger, which only reads.\ntools: read, grep\n---\nFind it.\n',
  '.github/agents/broken.md': '---\ntools: [read\nmax_cost: lots\n---\nOops.\n',
};

async function signedIn(login: string) {
  const operator = 'owners: acme\nmaximums:\n  timeout: 15m\n';
  const world = await openWorld(hang, { env: await dashboardEnv(), settings: SETTINGS, files, operator });
  const page = await openPage();
  await page.goto(`${world.url()}/dashboard/auth/sign-in`);
  await press(page, login);
  const proposed = (path: string) => world.repository.pullRequests().at(-1)!.file(path);
  return { world, page, proposed };
}

async function storeHistory(store: Store, repository: string) {
  const now = Date.now();
  vi.useFakeTimers({ toFake: ['Date'] });
  for (let number = 0; number < 150; number += 1) {
    vi.setSystemTime(now - Math.floor(((149 - number) / 150) ** 1.4 * 30) * DAY_MS);
    await storePastRun(store, number, repository);
  }
  vi.useRealTimers();
}

test('spend is charted and exported, and the list pages through its runs', async () => {
  const { world, page } = await signedIn('maintainer');
  await press(page, 'Spend');
  await see(page, 'Nothing spent in the last 30 days');
  await inspect(page, 'spend-empty');

  await storeHistory(world.bot().engine.store, `github-${world.repository.id}`);
  await page.reload();
  await see(page, 'acme/shop, today');
  const charts = await page.getByRole('main').innerText();
  expect(charts).toMatch(/Cache hit rate\s+84%.*65 of 86 offered/s);
  expect(charts).toMatch(/By agent.*verifier.*By model.*google\/small.*By person.*admin/s);
  expect(charts).toMatch(/acme, this month.*applied, by agent.*general\s+76% · 16 of 21/s);
  const chart = page.getByRole('slider');
  const today = await chart.getAttribute('aria-valuetext');
  await chart.press('ArrowLeft');
  expect(await chart.getAttribute('aria-valuetext')).not.toBe(today);
  await inspect(page, 'spend');

  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export CSV')]);
  expect((await text(await download.createReadStream())).trim().split('\r\n')).toHaveLength(151);

  await press(page, 'Runs');
  await press(page, 'Older');
  await see(page, 'acme/shop#100');
  await page.getByLabel('Agent', { exact: true }).selectOption('verifier');
  await expect
    .poll(async () => new Set(await page.locator('.runs .name').allInnerTexts()))
    .toEqual(new Set(['verifier']));

  await press(page, 'Settings');
  await see(page, 'Only admins of acme/shop can change these.');
  expect(await page.getByRole('radio', { name: '$0.50' }).isDisabled()).toBe(true);
});

test('an admin changes settings and agents, each by a pull request', async () => {
  const { page, proposed } = await signedIn('admin');
  await press(page, 'Settings');
  const setting = (name: string, option: string) =>
    page.getByRole('radiogroup', { name }).getByRole('radio', { name: option, exact: true });
  expect(await setting('Cost ceiling', '$1.25').isChecked()).toBe(true);
  expect(await page.getByRole('radiogroup', { name: 'Cost ceiling' }).innerText()).toMatch(
    /\$0\.50\s+\$1\.25\s+\$2\.00/,
  );
  expect(await setting('Time ceiling', '30 min').isDisabled()).toBe(true);
  await setting('Cost ceiling', '$0.50').check();
  await setting('Time ceiling', 'Unlimited').check();
  await setting('Review', 'Off').check();
  await setting('Parallel agents', '2').check();
  await setting('Retention', '7 days').check();
  await page.getByLabel('Default model').fill('fast');
  await press(page, 'Open a pull request');
  await see(page, 'Pull request #1');
  expect(proposed('.github/muster.yml')).toBe(
    `${SETTINGS.replace('1.25', () => '$0.50')}timeout: unlimited\nreview: false\nmodel: fast\nparallel: 2\nretention: 7d\n`,
  );
  await inspect(page, 'settings');

  await press(page, 'Agents');
  await see(page, 'overrides the built-in one');
  await see(page, /^Line \d/);
  await inspect(page, 'agents');

  await press(page, 'explorer');
  await see(page, 'cannot be changed here');
  expect(await page.getByRole('button', { name: 'Delete' }).count()).toBe(0);
  await inspect(page, 'agent-built-in');
  await press(page, 'Copy');
  await page.getByLabel('Name').fill('scout');
  await page.getByLabel('Agent file').fill('---\ntools: read\nmax_cost: plenty\n---\nScout.\n');
  await see(page, 'Line 3');
  expect(await page.getByRole('button', { name: 'Open a pull request' }).isDisabled()).toBe(true);
  await inspect(page, 'agent-new');
  await page.getByLabel('Agent file').fill('---\ntools: read\n---\nScout.\n');
  await press(page, 'Open a pull request');
  await see(page, 'Pull request #2');
  expect(proposed('.github/agents/scout.md')).toBe('---\ntools: read\n---\nScout.\n');

  await press(page, 'Edit the repository debugger');
  await see(page, 'No problems.');
  await inspect(page, 'agent-edit');
  await press(page, 'Delete');
  await see(page, 'The built-in agent of that name takes its place');
  await inspect(page, 'agent-delete');
  await press(page, 'Delete the agent');
  await see(page, 'Pull request #3');
  expect(proposed('.github/agents/debugger.md')).toBeUndefined();
});
