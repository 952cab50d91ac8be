import { expect, test } from 'vitest';
import { projectWith } from '../../../../test/registry/installer-fixture.ts';
import { memoryTree } from '../../../../test/registry/memory-tree.ts';
import type { Mode } from './managers/manager.ts';
import { planSetup } from './plan.ts';

const plan = (files: Record<string, string>, mode: Mode = 'ordinary') =>
  planSetup(memoryTree(files), projectWith(), mode);
const manifest = (fields: object = {}) => ({
  'package.json': JSON.stringify({ dependencies: { a: '1' }, ...fields }),
});
const PYPROJECT =
  '[project]\ndependencies = ["a>=1"]\n[project.optional-dependencies]\ntest = ["b"]\ndocs = ["c"]';

test.each<[Record<string, string>, string, string]>([
  [manifest(), 'npm install --no-package-lock', '--ignore-scripts'],
  [{ 'package.json': '{ broken' }, 'npm install', '--ignore-scripts'],
  [
    { 'package.json': '\uFEFF{"packageManager": "pnpm@10.0.0"}\r\n', 'yarn.lock': '#' },
    'pnpm install',
    '--ignore-scripts',
  ],
  [
    { ...manifest(), 'yarn.lock': '# yarn lockfile v1' },
    'yarn install --frozen-lockfile',
    '--ignore-scripts',
  ],
  [{ ...manifest(), 'yarn.lock': '__metadata:' }, 'yarn install --immutable', '--mode=skip-build'],
  [
    { 'pyproject.toml': PYPROJECT, 'uv.lock': '', 'requirements.txt': '' },
    'uv sync --locked --extra test',
    '--no-build',
  ],
  [{ 'pyproject.toml': '[tool.poetry]' }, 'poetry install', '--no-root --no-directory'],
  [{ 'pyproject.toml': PYPROJECT }, "pip install -e '.[test]'", "--only-binary :all: 'a>=1' b\n"],
  [
    { 'requirements.txt': '', 'requirements-dev.txt': '', 'tests/requirements.txt': '' },
    '-r requirements.txt -r requirements-dev.txt -r tests/requirements.txt',
    '--only-binary',
  ],
  [{ 'Cargo.toml': '', 'Cargo.lock': '' }, 'cargo fetch --locked', 'cargo fetch --locked'],
  [{ 'go.mod': '' }, 'go mod download', 'go mod download'],
  [{ 'pom.xml': '' }, 'dependency:go-offline', 'dependency:go-offline'],
])('%j runs %s, and %s when restricted', async (files, ordinary, restricted) => {
  expect((await plan(files)).commands.join('\n')).toContain(ordinary);
  expect((await plan(files, 'restricted')).commands.join('\n')).toContain(restricted);
});

test('pip installs what CI asked it for by name, then the project with CI’s files and extras', async () => {
  const pip = { packages: ['pytest>=8'], files: ['ci/pins.txt', 'generated.txt'], extras: ['docs'] };
  const planFor = (files: Record<string, string>, mode: 'ordinary' | 'restricted') =>
    planSetup(memoryTree({ ...files, 'ci/pins.txt': '' }), { ...projectWith(), pip }, mode);
  expect((await planFor({ 'pyproject.toml': PYPROJECT }, 'ordinary')).commands.slice(1)).toEqual([
    ".venv/bin/pip install 'pytest>=8' || true",
    ".venv/bin/pip install -r ci/pins.txt -e '.[test,docs]'",
  ]);
  expect((await planFor({ 'pyproject.toml': PYPROJECT }, 'restricted')).commands[2]).toMatch(/'a>=1' b c$/);
  expect((await planFor({ 'requirements.txt': '' }, 'ordinary')).readsSource).toBe(true);
});

test('a project gets one manager for each of its ecosystems', async () => {
  const { commands } = await plan({
    ...manifest(),
    'pnpm-lock.yaml': '#',
    'go.mod': '',
    'pyproject.toml': '[tool.ruff]',
  });
  expect(commands).toEqual(['pnpm install --frozen-lockfile', 'go mod download']);
});

test.each<[Record<string, string>, boolean]>([
  [manifest({ scripts: { test: 'node --test' } }), false],
  [{ ...manifest(), 'fixture/package.json': '{"scripts": {"install": "x"}}' }, false],
  [manifest({ scripts: { prepare: 'tsc' } }), true],
  [manifest({ devDependencies: { local: 'file:./local' } }), true],
  [{ ...manifest({ workspaces: ['*'] }), 'member/package.json': '{"bin": "cli.js"}' }, true],
  [{ ...manifest(), 'binding.gyp': '' }, true],
  [{ 'requirements.txt': 'a==1\n' }, false],
  [{ 'requirements.txt': 'a==1\r\n-e .\r\n' }, true],
])('%j reads the source: %s', async (files, expected) => {
  expect((await plan(files)).readsSource).toBe(expected);
});

test("a project's own set-up is keyed on the source, and on toolchains that any folder needs", async () => {
  const tree = memoryTree({ 'web/package.json': '{}', '.nvmrc': '22' });
  const { commands, readsSource, requirements } = await planSetup(
    tree,
    projectWith({ setup: ['make'] }),
    'ordinary',
  );
  expect({ commands, readsSource }).toEqual({ commands: ['make'], readsSource: true });
  expect(requirements[0]).toMatchObject({ tool: 'node', version: { accepted: '^22' } });
});

test('packageManager is never run as a command', async () => {
  const { bootstrap } = await plan(manifest({ packageManager: 'pnpm@1.0.0; touch made' }));
  expect(bootstrap.join()).not.toContain('touch');
});
