import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { digest } from './digest.ts';
import { failureSignature, resembles } from './likeness.ts';

/** Runs Node's test runner in a new folder each time. */
function runTests(reporter: string, { discount = '', tax = '', preamble = '' }) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-likeness-'));
  const source = `import assert from 'node:assert'; import { describe, it } from 'node:test'; ${preamble}
    describe('cart', () => {
      it('applies a discount', () => { ${discount} });
      it('adds tax', () => { ${tax} });
    });`;
  try {
    writeFileSync(join(folder, 'cart.test.mjs'), source);
    const env = reporter === 'spec' ? { FORCE_COLOR: '1' } : {};
    return digest(
      spawnSync(process.execPath, ['--test', `--test-reporter=${reporter}`], {
        cwd: folder,
        env,
      }).stdout.toString(),
    ).text;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function inActions(output: string) {
  return `##[group]Run npm test\n##[endgroup]\n${output}\n##[error]Process completed with exit code 1.\nPost job cleanup.`;
}

describe.each([
  ['tap', 'spec'],
  ['spec', 'tap'],
])('a failure that CI reported as %s, run again as %s', (there, here) => {
  const wrong = 'assert.strictEqual(0, 180)';
  const reported = inActions(runTests(there, { discount: wrong }));

  test('resembles itself, with the same signature', () => {
    const observed = runTests(here, { discount: wrong });
    expect(resembles(reported, observed)).toBe(true);
    expect(failureSignature(observed)).toBe(failureSignature(reported));
  });

  test.each([
    ['another test of the same suite failing', { tax: wrong }],
    ['the same test failing with another error', { discount: 'null.total' }],
    ['a missing module', { preamble: "import 'left-pad';" }],
    ['a module missing inside the same test', { discount: "return import('left-pad')" }],
    ['a pass', {}],
  ])('does not resemble %s', (_, scenario) => {
    const observed = runTests(here, scenario);
    expect(resembles(reported, observed)).toBe(false);
    expect(failureSignature(observed)).not.toBe(failureSignature(reported));
  });

  test('resembles itself when the failure is a missing module', () => {
    const scenario = { preamble: "import './gone.js';" };
    expect(resembles(inActions(runTests(there, scenario)), runTests(here, scenario))).toBe(true);
  });
});

describe.each([
  {
    tool: 'pytest',
    ci: 'platform linux -- Python 3.11.4\nE   assert 0 == 180\nFAILED tests/test_cart.py::test_discount - assert 0 == 180\n== 1 failed, 9 passed in 0.31s ==',
    same: 'platform win32 -- Python 3.13.0\nE   assert 0 == 180\nFAILED tests\\test_cart.py::test_discount - assert 0 == 180\n== 1 failed, 8 passed, 1 skipped in 2.10s ==',
    other:
      'E   assert 0 == 180\nFAILED tests/test_cart.py::test_tax - assert 0 == 180\n== 1 failed, 9 passed in 0.31s ==',
  },
  {
    tool: 'Jest',
    ci: 'FAIL src/cart.test.js (5.2 s)\n  ● cart › applies a discount\n    Expected: 180',
    same: 'FAIL src/cart.test.js\n    ✕ applies a discount (3 ms)\n  ● cart › applies a discount\n    Expected: 180',
    other: 'FAIL src/cart.test.js\n  ● cart › adds tax\n    Expected: 180',
  },
  {
    tool: 'Mocha',
    ci: '  cart\n    1) applies a discount\n  1 failing\n  1) cart\n       applies a discount:\n     AssertionError: 0 == 180',
    same: '  1 failing\n  1) cart\n       applies a discount:\n     AssertionError: 0 == 180',
    other: '  cart\n    1) adds tax\n  1 failing\n  1) cart\n       adds tax:\n     AssertionError: 0 == 180',
  },
  {
    tool: 'Go',
    ci: '--- FAIL: TestCart (0.00s)\n    --- FAIL: TestCart/discount (0.00s)\nFAIL\texample.com/cart\t0.004s',
    same: '--- FAIL: TestCart (0.12s)\n    --- FAIL: TestCart/discount (0.12s)\nFAIL\texample.com/cart\t1.2s',
    other: '--- FAIL: TestCart (0.00s)\n    --- FAIL: TestCart/tax (0.00s)\nFAIL\texample.com/cart\t0.004s',
  },
  {
    tool: 'tsc',
    ci: "##[error]src/cart.ts(8,3): error TS2322: Type 'string' is not assignable to type 'number'.",
    same: "src/cart.ts:8:3 - error TS2322: Type 'string' is not assignable to type 'number'.\nFound 1 error in src/cart.ts:8",
    other: "src/cart.ts(1,20): error TS2307: Cannot find module 'zod'.",
  },
  {
    tool: 'ESLint',
    ci: "/home/runner/work/shop/src/cart.js\n##[error]  8:3  error  'total' is never used  no-unused-vars\n✖ 1 problem (1 error, 0 warnings)",
    same: "/workspace/src/cart.js\n  8:3  error  'total' is never used  no-unused-vars\n✖ 1 problem (1 error, 0 warnings)",
    other:
      "/workspace/src/cart.js\n  2:1  error  'tax' is not defined  no-undef\n✖ 1 problem (1 error, 0 warnings)",
  },
  {
    tool: 'a script',
    ci: 'Error: job 3f2a9c1e7b on v20.11.1 cannot parse /home/runner/work/shop/prices.json\nnpm error code 1',
    same: 'Error: job 99d0b41c55 on v24.1.0 cannot parse D:\\a\\shop\\prices.json\nnpm error code 1',
    other: 'bash: line 1: node: command not found\nnpm error code 1',
  },
])('$tool', ({ ci, same, other }) => {
  test('fails alike on another machine', () => {
    expect(resembles(inActions(ci), same)).toBe(true);
    expect(failureSignature(inActions(same))).toBe(failureSignature(inActions(ci)));
  });

  test('differs from another failure, and from silence', () => {
    expect(resembles(inActions(ci), other)).toBe(false);
    expect(resembles(inActions(ci), '')).toBe(false);
    expect(failureSignature(inActions(other))).not.toBe(failureSignature(inActions(ci)));
  });
});

test('a check that fails without saying so is compared by its lines', () => {
  const output = (file: string) =>
    `Checking formatting...\n[warn] src/${file}\n[warn] Code style issues found.`;
  expect(resembles(inActions(output('cart.js')), output('cart.js'))).toBe(true);
  expect(resembles(inActions(output('cart.js')), output('tax.js'))).toBe(false);
});

test('a stale lockfile is known by its package, whatever npm’s version prints around it', () => {
  const stale = (prefix: string, name: string, manual: string[]) =>
    [
      'code EUSAGE',
      '',
      `Missing: ${name}@2.0.0 from lock file`,
      'Clean install a project',
      'Usage:',
      ...manual,
    ]
      .map((line) => `${prefix} ${line}`.trim())
      .join('\n');
  const here = stale('npm error', 'greeting', ['--omit', '--include', '--audit', '--fund']);
  expect(resembles(stale('npm ERR!', 'greeting', ['[--omit]']), here)).toBe(true);
  expect(resembles(here.replace('greeting', 'farewell'), here)).toBe(false);
});
