import { expect, test } from 'vitest';
import { openWorld } from '../e2e/world.ts';
import type { Script } from '../models/scripted-model.ts';
import { cast, task, together } from '../support/casts.ts';
import { dashboardEnv, signIn } from '../support/dashboard.ts';
import {
  bash,
  call,
  CART_REPORT,
  DEBUG_CART,
  hang,
  isReview,
  playing,
  read,
  say,
  verdict,
} from '../support/scripts.ts';
import { WORKING_CART } from '../support/shop.ts';
import { proposal, cast as teamCast } from '../support/teams.ts';
import { inspect, openPage, press, see } from './browser.ts';

const MARKUP =
  '<img src=x onerror="document.title=1"> ![chart](http://127.0.0.1:1/x.png) [link](javascript:alert(1))';
const REWRITTEN = `${CART_REPORT}\n\n- \`total\` is not affected.\n- No other caller passes a fraction.\n\n${MARKUP}`;

const agents = cast({
  'why is this failing?': DEBUG_CART,
  'map the checkout flow': [
    together(task('explorer', 'Read the cart.'), task('explorer', 'Read the tests.')),
    say('Mapped.'),
  ],
  'Read the cart.': [read('src/cart.js'), say('The cart has `total` and `applyDiscount`.')],
  'Read the tests.': [hang],
  'is the build tidy?': [
    bash('ls -a'),
    call('question', { question: 'Which folder matters most?' }),
    say('It is tidy.'),
  ],
});
const script: Script = (request) =>
  isReview(request) && request.messages[0]!.text.includes('divides the percentage')
    ? verdict({ verdict: 'rewritten', report: REWRITTEN })
    : agents(request);

test('a maintainer signs in, watches runs, acts on them and reads one', async () => {
  const world = await openWorld(script, {
    env: await dashboardEnv(),
    settings: "permissions:\n  bash:\n    'ls *': ask\n",
    files: { '.github/agents/tidier.md': '---\ntools: bash, question\n---\nTidy.' },
  });
  const page = await openPage();
  await page.goto(world.url());
  await see(page, 'Sign in to Muster');
  await inspect(page, 'sign-in');
  await press(page, 'Sign in with GitHub');
  await press(page, 'maintainer');
  await see(page, 'No runs yet');
  await inspect(page, 'runs-empty');

  const pull = world.failingPull();
  pull.comment('@debugger why is this failing?');
  const result = await world.result(pull);
  world.repository.openIssue({ body: '/muster map the checkout flow' });
  world.repository.openIssue({ body: '@tidier is the build tidy?' });
  await see(page, 'The cart has total and applyDiscount.');
  await see(page, '1 running');
  await see(page, 'ls -a');
  expect(await page.getByRole('region', { name: 'Running now' }).innerText()).toMatch(
    /explorer.*claude.*thinking \w+/s,
  );
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  expect(await page.getByLabel('Agent', { exact: true }).innerText()).toContain('tidier');
  await inspect(page, 'runs');

  await press(page, 'Approve');
  await page.getByLabel('Your answer').fill('src');
  await page.keyboard.press('Enter');
  await see(page, 'It is tidy.');
  expect(world.agentRequests().some(({ messages }) => messages.at(-1)!.text.includes('package.json'))).toBe(
    true,
  );

  const orchestrator = page.getByRole('row').filter({ hasText: 'map the checkout flow' });
  await orchestrator.getByRole('button', { name: 'Stop' }).click();
  await see(page, '0 running');
  await orchestrator.getByText('Stopped', { exact: true }).waitFor();

  await page.keyboard.press('/');
  await page.keyboard.type('no such words');
  await see(page, 'No run matches');
  await inspect(page, 'runs-no-match');
  await press(page, 'Clear the filters');
  await page.getByRole('radio', { name: 'Needs you' }).check();
  await expect.poll(() => page.locator('.runs tbody').count()).toBe(1);

  await press(page, 'debugger');
  await see(page, /reviewed by .* \(rewritten\)/);
  await see(page, '<img src=x onerror=');
  expect(await page.locator('main img, main a[href^="javascript"]').count()).toBe(0);
  await page.getByText('The report before review').click();
  await page.getByText('Before the change').click();
  await see(page, 'takes 10% off');
  await inspect(page, 'report');

  await press(page, 'Steps');
  await page.locator('summary', { hasText: /^\d+edit/ }).press('Enter');
  await see(page, '+  return amount - (amount * percent) / 100;');
  await page.locator('summary', { hasText: /^\d+bash/ }).click();
  await see(page, 'Review the result');
  await inspect(page, 'steps');
  await press(page, 'Prompt & setup');
  await see(page, 'System prompt');
  expect(await page.getByRole('main').innerText()).toMatch(
    /Task\s+why is this failing\?.*debugger \(built-in\).*claude\S+\s+(?:chosen by|Muster’s default).*bash.*\d of at most \d+.*\d fresh/s,
  );
  await inspect(page, 'setup');

  await page.goto(/\[transcript\]\((.+?)\)/.exec(result.body)![1]!);
  await press(page, 'Copy as Markdown');
  await see(page, 'Copied');
  expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(
    /## System prompt.*## Step 2.*```diff.*## Report/s,
  );
  await inspect(page, 'transcript');

  await press(page, 'Apply');
  await see(page, 'Applied');
  expect(pull.file('src/cart.js')).toBe(WORKING_CART);
  await press(page, 'Report');
  await press(page, 'Reviewer’s run');
  await see(page, 'Started by');
  await page.getByRole('heading', { name: 'verdict' }).waitFor();
  await inspect(page, 'reviewer');

  await press(page, 'Runs');
  await page
    .getByRole('row')
    .filter({ hasText: 'is the build tidy?' })
    .getByRole('button', { name: 'Retry' })
    .click();
  await see(page, 'No report yet');
  await press(page, 'Deny');
  await page.getByLabel('Your answer').waitFor();
  await inspect(page, 'run-asking');

  await page.goto(`${world.url()}/dashboard/runs/rnothing`);
  await see(page, 'This does not exist');
  await inspect(page, 'not-found');
  await press(page, 'Sign out');
  await see(page, 'Sign in to Muster');
});

test('a proposed team is accepted with one click, and its members nest under it', async () => {
  const roster = ['mapper', 'checker'].map((name) => {
    return {
      name,
      responsibility: `Act as the ${name} of the cart.`,
      tools: ['read'],
      model: 'fast',
      max_cost: 0.25,
    };
  });
  const parts = {
    planner: [proposal(roster, 'true')],
    mapper: [say('Two functions.')],
    checker: [say('Both are tested.')],
  };
  const world = await openWorld(teamCast(parts), { env: await dashboardEnv(), settings: 'review: false\n' });
  world.repository.openIssue({ body: '/team survey the cart' });
  const page = await openPage();
  await page.goto(`${world.url()}/dashboard/auth/sign-in`);
  await press(page, 'maintainer');
  await see(page, 'Act as the mapper of the cart.');
  await inspect(page, 'team-proposed');
  await press(page, 'Accept team');
  await page.locator('.runs .child', { hasText: 'Both are tested.' }).waitFor();
  await page.locator('.runs tbody tr:first-child', { hasText: 'Completed' }).waitFor();
  await press(page, 'team');
  await see(page, 'Receipt');
  expect(await page.getByRole('table').getByRole('link').allInnerTexts()).toEqual([
    'planner',
    'mapper',
    'checker',
  ]);
  await inspect(page, 'team');
});

test('a run’s pictures are shown with its report and its steps, to those who may see it', async () => {
  const banner = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 100"><rect width="400" height="100" fill="#eee"/><text x="20" y="60" font-size="28" fill="#ccc">The shop</text></svg>`;
  const patches = [{ selector: 'rect', action: 'attributes', attributes: { fill: '#123' } }];
  const world = await openWorld(
    playing([call('canvas_edit', { path: 'banner.svg', patches }), say('The name now stands out.')]),
    { env: await dashboardEnv(), settings: 'review: false\n', files: { 'banner.svg': banner } },
  );
  await world.result(world.repository.openIssue({ body: '@designer make the banner readable' }));
  const page = await openPage();
  await page.goto(`${world.url()}/dashboard/auth/sign-in`);
  await press(page, 'maintainer');
  await press(page, 'designer');
  const widths = () =>
    page.evaluate(`[...document.querySelectorAll('main img')].map((img) => img.naturalWidth)`);
  await expect.poll(widths, { timeout: 30_000 }).toEqual([1280, 1280]);
  const [before, after] = await Promise.all(
    ['before', 'after'].map((name) => page.getByAltText(`banner.svg, ${name}`).getAttribute('src')),
  );
  expect(before).not.toBe(after);
  await inspect(page, 'pictures');

  await press(page, 'Steps');
  await page.locator('summary', { hasText: 'canvas_edit' }).click();
  await page.locator(`img[src="${after}"]`).waitFor();
  await inspect(page, 'pictures-step');

  const path = after!.replace('/dashboard/api', '');
  const [maintainer, outsider] = [
    await signIn(world.url(), 'maintainer'),
    await signIn(world.url(), 'outsider'),
  ];
  expect((await maintainer.get(path)).headers.get('content-type')).toBe('image/png');
  expect((await outsider.get(path)).status).toBe(404);
  expect(await (await maintainer.get(path.replace(/\/pictures.*/, ''))).text()).not.toContain('iVBORw0KGg');
});

test('without its settings, the dashboard says which are missing', async () => {
  const world = await openWorld(agents, { env: { GITHUB_CLIENT_ID: 'Iv23liStandIn' } });
  const page = await openPage();
  await page.goto(world.url());
  await see(page, 'Sign-in is not set up yet');
  expect(await page.getByText('not set', { exact: true }).count()).toBe(2);
  await inspect(page, 'unconfigured');
});
