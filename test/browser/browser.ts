import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

const DESKTOP = { width: 1280, height: 800 };
const LOOKS = [
  { name: 'phone', viewport: { width: 375, height: 740 }, colorScheme: 'light' },
  { name: 'dark', viewport: DESKTOP, colorScheme: 'dark' },
  { name: 'light', viewport: DESKTOP, colorScheme: 'light' },
] as const;

/** A card cuts off what it cannot hold, so a lost button need not make the page any wider. */
const RIGHTMOST = `Math.max(
  document.documentElement.scrollWidth,
  ...[...document.querySelectorAll('button, select')].map((control) => control.getBoundingClientRect().right),
)`;

/**
 * A page in a fresh Chromium, closed when the test ends. The test fails if a script throws, the page breaks its own
 * content policy, or it asks for anything beyond this machine.
 */
export async function openPage(): Promise<Page> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'],
  });
  const context = await browser.newContext({
    viewport: DESKTOP,
    locale: 'en-GB',
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on(
    'console',
    (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => {
    if (!/^(?:blob:)?http:\/\/(?:127\.0\.0\.1|localhost):/.test(request.url()))
      faults.push(`Asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/**
 * Checks the screen as it stands on a phone, in the dark and in the light: axe must find nothing serious, and nothing
 * may stick out sideways. With `MUSTER_SCREENSHOTS` set to a folder, each is saved there.
 */
export async function inspect(page: Page, screen: string): Promise<void> {
  for (const { name, viewport, colorScheme } of LOOKS) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    const folder = process.env.MUSTER_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${screen}-${name}.png`), fullPage: true });

    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
    expect.soft(serious, `${screen}, ${name}`).toEqual([]);
    expect
      .soft(await page.evaluate(RIGHTMOST), `the width of ${screen}, ${name}`)
      .toBeLessThanOrEqual(viewport.width);
  }
}

/** Waits until these words are on the screen. */
export function see(page: Page, text: string | RegExp): Promise<void> {
  return page.getByText(text).filter({ visible: true }).first().waitFor();
}

export function press(page: Page, name: string): Promise<void> {
  const options = { name, exact: true };
  return page.getByRole('button', options).or(page.getByRole('link', options)).first().click();
}

function findChromium(): string {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'google-chrome', 'chromium-browser'].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error('Chromium is not on PATH. On Debian: apt-get install chromium.');
  return found;
}
