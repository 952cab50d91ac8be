import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A small project with one function, one test and no dependencies. */
export const WORKING_CART = `export function total(items) {
  return items.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
}

export function applyDiscount(amount, percent) {
  return amount - (amount * percent) / 100;
}
`;

export const BROKEN_CART = WORKING_CART.replace('/ 100', '/ 10');

export const SHOP = {
  'package.json': '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/cart.js': WORKING_CART,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyDiscount, total } from '../src/cart.js';

test('adds up the items', () => {
  assert.equal(total([{ price: 50, quantity: 4 }]), 200);
});

test('takes 10% off', () => {
  assert.equal(applyDiscount(200, 10), 180);
});
`,
};

export const BROKEN_SHOP = { ...SHOP, 'src/cart.js': BROKEN_CART };

export function writeFiles(directory: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
}

const results = new Map<string, { output: string; exitCode: number }>();

/** Really runs a command on some files, and gives its output with the paths of an Actions runner. */
export function runAsCi(files: Record<string, string>, command = 'node --test') {
  const key = JSON.stringify([files, command]);
  if (!results.has(key)) {
    const directory = mkdtempSync(join(tmpdir(), 'muster-ci-'));
    writeFiles(directory, files);
    const env = { PATH: process.env.PATH };
    const { stdout, status } = spawnSync('bash', ['-ec', `exec 2>&1\n${command}`], {
      cwd: directory,
      env,
      encoding: 'utf8',
    });
    rmSync(directory, { recursive: true });
    results.set(key, {
      output: stdout.replaceAll(directory, '/home/runner/work/shop/shop'),
      exitCode: status ?? 1,
    });
  }
  return { command, ...results.get(key)! };
}
