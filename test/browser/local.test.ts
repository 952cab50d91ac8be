import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../e2e/local.ts';
import { bash, FIX_CART, playing, say } from '../support/scripts.ts';
import { WORKING_CART } from '../support/shop.ts';
import { inspect, openPage, press, see } from './browser.ts';

test('`muster dashboard` shows and controls the runs of a checkout, and edits its files', async () => {
  const project = await openProject(playing([bash('ls'), FIX_CART, say('It divides by 100 now.')]), {
    files: { '.github/muster.yml': "permissions:\n  bash:\n    'ls': ask\n" },
  });
  const dashboard = project.cli(['dashboard', '--port', '0']);
  onTestFinished(() => void dashboard.child.kill());
  const [printed] = await Promise.race([
    once(dashboard.child.stdout, 'data'),
    dashboard.then(({ stderr }) => [stderr]),
  ]);
  expect(String(printed)).toMatch(/^The dashboard is at http:\/\/127\.0\.0\.1:/);
  const link = /http\S+/.exec(String(printed))![0];

  const page = await openPage();
  await page.goto(`${link}x`);
  await see(page, 'Open the link from your terminal');
  await inspect(page, 'local-token');
  await page.goto(link);
  await see(page, 'No runs yet');

  // The terminal's own prompt is never answered.
  const running = project.run({ onQuestion: () => new Promise(() => {}) });
  await press(page, 'Approve');
  expect((await running).result.status).toBe('completed');
  await press(page, 'debugger');
  await press(page, 'Retry');
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  await press(page, 'Stop');
  await see(page, 'was stopped');
  await press(page, 'Runs');
  await press(page, 'Apply');
  await see(page, 'Applied');
  expect(project.file('src/cart.js')).toBe(WORKING_CART);
  await inspect(page, 'local-runs');

  await press(page, 'Agents');
  await press(page, 'New agent');
  await page.getByLabel('Name').fill('scout');
  await page.getByRole('radio', { name: 'user' }).check();
  await see(page, join(project.home, 'agents/scout.md'));
  await press(page, 'Save');
  await see(page, 'Saved');
  expect(existsSync(join(project.home, 'agents/scout.md'))).toBe(true);

  project.write({
    '.github/agents/scout.md': '---\r\ndescription: Written in an editor.\r\n---\r\nScout.\r\n',
  });
  await see(page, 'overrides the user one');
  await press(page, 'Edit the repository scout');
  await page.getByLabel('Agent file').fill('---\ndescription: Changed here.\n---\nScout.\n');
  await press(page, 'Save');
  await see(page, 'Saved');
  expect(project.file('.github/agents/scout.md')).toBe(
    '---\r\ndescription: Changed here.\r\n---\r\nScout.\r\n',
  );

  await press(page, 'Edit the repository scout');
  await page.getByLabel('Agent file').fill('Mine.');
  project.write({ '.github/agents/scout.md': 'Theirs.' });
  await see(page, 'The file has changed since you began');

  await press(page, 'Settings');
  await page.getByRole('radio', { name: '$0.10' }).check();
  await press(page, 'Save');
  await see(page, 'Saved');
  expect(project.file('.github/muster.yml')).toBe("permissions:\n  bash:\n    'ls': ask\nmax_cost: $0.10\n");

  dashboard.child.kill('SIGINT');
  expect(await dashboard).toMatchObject({ exitCode: 0, stderr: '' });
  await see(page, 'Reconnecting');
  await press(page, 'Spend');
  await see(page, 'Muster cannot be reached');
  await inspect(page, 'unreachable');
});
