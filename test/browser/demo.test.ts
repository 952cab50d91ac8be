import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openPage, press, see } from './browser.ts';

test('`npm run demo -- --serve` leaves the dashboard open on the demo’s runs', async () => {
  const demo = spawn(process.execPath, [join(import.meta.dirname, '../demo/main.ts'), '--serve'], {
    env: { PATH: process.env.PATH, NO_COLOR: '1' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void demo.kill());
  const exited = once(demo, 'exit');
  const address = await new Promise<string>((resolve, reject) => {
    demo.stdout.on('data', (chunk) => {
      const found = /The dashboard is at (\S+)/.exec(String(chunk));
      if (found) resolve(found[1]!);
    });
    void exited.then(() => reject(new Error('The demo ended without a dashboard.')));
  });

  const page = await openPage();
  await page.goto(address);
  await press(page, 'Sign in with GitHub');
  await press(page, 'admin');
  await press(page, 'debugger');
  await see(page, 'found the cause and has a fix');
  demo.kill('SIGINT');
  expect(await exited).toEqual([0, null]);
});
