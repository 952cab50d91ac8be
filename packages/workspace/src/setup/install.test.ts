import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, listen } from '../../../../test/registry/fixtures.ts';
import {
  installerOn,
  pathWithPnpm,
  projectWith,
  requestFor,
} from '../../../../test/registry/installer-fixture.ts';
import { memoryTree } from '../../../../test/registry/memory-tree.ts';
import {
  type NpmRegistry,
  startNpmRegistry,
  type TestPackage,
} from '../../../../test/registry/npm-registry.ts';

const PACKAGES: TestPackage[] = [
  { name: 'greeting', version: '1.0.0', files: { 'index.js': 'module.exports = "hello"' } },
  { name: 'greeting', version: '2.0.0', files: { 'index.js': 'module.exports = "good day"' } },
  { name: 'scripted', version: '1.0.0', manifest: { scripts: { postinstall: 'touch ran' } } },
  {
    name: 'pnpm',
    version: '9.9.9',
    manifest: { bin: { pnpm: 'cli' } },
    files: { cli: '#!/bin/sh\necho 9.9.9' },
  },
];
const GREET = `node -p 'require("greeting")'`;

let registry: NpmRegistry;
beforeAll(async () => {
  registry = await startNpmRegistry(PACKAGES);
});
afterAll(() => registry.close());

test('npm installs from the registry that the host names, without its token, and ordinary commits hit the cache', async () => {
  const npmrc = `registry=${registry.url}\n${registry.url.slice('http:'.length)}:_authToken=dummy-token\n`;
  const installer = installerOn({ HOME: folderWith({ '.npmrc': npmrc }) });
  const files = registry.npmProject({ greeting: '1.0.0', scripted: '1.0.0' });

  const first = await installer.install(requestFor({ ...files, 'index.js': 'one' }));
  const second = await installer.install(requestFor({ ...files, 'index.js': 'two' }));

  expect(first.report).toMatchObject({ status: 'installed', commands: ['npm ci --no-audit --no-fund'] });
  expect(second).toEqual({ ...first, report: expect.objectContaining({ status: 'cached' }) });
  expect(await installer.printIn(second, `${GREET}; ls node_modules/scripted/ran`)).toBe(
    'hello\nnode_modules/scripted/ran',
  );
  expect(await installer.printIn(second, 'env; cat ~/.npmrc')).not.toContain('dummy-token');
  expect(registry.requests.filter(({ authorization }) => authorization)).toEqual([]);
});

test("an agent's manifest is installed with scripts off, and its lockfile is mended", async () => {
  const installer = installerOn({ npm_config_registry: registry.url });
  const before = registry.npmProject({ greeting: '1.0.0' });
  const baseline = memoryTree(before);
  const manifest = registry.npmProject({ greeting: '2.0.0', scripted: '1.0.0' })['package.json']!;
  const edited = { ...before, 'package.json': manifest };

  const mended = await installer.reinstall({ ...requestFor(edited), baseline });
  expect(mended.lockfiles.map(({ path }) => path)).toEqual(['package-lock.json']);
  const published = { ...edited, 'package-lock.json': mended.lockfiles[0]!.content.toString() };
  const proved = await installer.install(requestFor(published, { baseline }));

  for (const installation of [mended, proved]) {
    expect(await installer.printIn(installation, `${GREET}; ls node_modules/scripted`)).toBe(
      'good day\npackage.json',
    );
  }
});

test('a lockfile that is out of date fails with its output, and can be mended as it stands', async () => {
  const installer = installerOn({ npm_config_registry: registry.url });
  const manifest = registry.npmProject({ greeting: '2.0.0' })['package.json']!;
  const request = requestFor({ ...registry.npmProject({ greeting: '1.0.0' }), 'package.json': manifest });

  const failed = await installer.install(request);
  const mended = await installer.reinstall({ ...request, baseline: request.tree });

  expect(failed).toMatchObject({ layers: [], report: { status: 'failed', failure: { exitCode: 1 } } });
  expect(failed.report.failure?.output).toContain('greeting@1.0.0 does not satisfy greeting@2.0.0');
  expect(mended.lockfiles[0]?.content.toString()).toContain('greeting-2.0.0.tgz');
});

test("an agent's manifest cannot reach a host that the first install did not use", async () => {
  const handler = vi.fn();
  const other = `127.0.0.1:${await listen(createServer(handler))}`;
  const installer = installerOn({ npm_config_registry: registry.url }, { privateHosts: [other] });
  const baseline = memoryTree(registry.npmProject({ greeting: '1.0.0' }));
  const edited = { 'package.json': JSON.stringify({ dependencies: { extra: `http://${other}/extra.tgz` } }) };

  const { report } = await installer.install(requestFor(edited, { baseline }));

  expect(report.failure?.output).toContain(
    `${other} was refused: only the hosts that the first install used`,
  );
  expect(handler).not.toHaveBeenCalled();
});

test('pnpm installs a workspace, mends its lockfile, and runs scripts with no network', async () => {
  const installer = installerOn({ npm_config_registry: registry.url, PATH: pathWithPnpm() });
  const files = {
    'package.json': JSON.stringify({ name: 'root' }),
    'pnpm-workspace.yaml': 'packages: [app]\n',
    'pnpm-lock.yaml': "lockfileVersion: '9.0'\nimporters:\n  .: {}\n",
    'app/package.json': JSON.stringify({
      name: 'app',
      scripts: { greet: GREET },
      dependencies: { greeting: '1.0.0' },
    }),
  };
  const stale = requestFor(files);
  const { lockfiles, report } = await installer.reinstall({ ...stale, baseline: stale.tree });
  expect(report).toMatchObject({ status: 'installed' });
  const locked = { ...files, 'pnpm-lock.yaml': lockfiles[0]!.content.toString() };

  const installation = await installer.install(requestFor(locked));

  expect(installation.report).toMatchObject({
    status: 'installed',
    commands: ['pnpm install --frozen-lockfile'],
  });
  expect(installation.layers.map(({ path }) => path).toSorted()).toEqual([
    'app/node_modules',
    'node_modules',
  ]);
  expect(await installer.printIn(installation, 'cd app; pnpm --silent run greet', locked)).toBe('hello');
});

test('the version that packageManager names is fetched, and used by later commands', async () => {
  const installer = installerOn({ npm_config_registry: registry.url });
  const installation = await installer.install(
    requestFor({ 'package.json': '{"packageManager": "pnpm@9.9.9+sha512.abc"}' }),
  );
  expect(await installer.printIn(installation, 'pnpm --version')).toBe('9.9.9');
});

test('a private registry is signed for the named repositories, and never for a fork', async () => {
  const secured = await startNpmRegistry(PACKAGES, 'dummy-token');
  onTestFinished(() => secured.close());
  const registries = [{ url: secured.url, tokenEnv: 'REGISTRY_TOKEN', repositories: ['Team/*'] }];
  const installer = installerOn(
    { npm_config_registry: secured.url, REGISTRY_TOKEN: 'dummy-token' },
    { registries },
  );
  const request = requestFor(secured.npmProject({ greeting: '1.0.0' }), { name: 'team/app' });

  expect(
    await installer.printIn(await installer.install(request), `${GREET}; env | grep -r dummy-token - ~ .`),
  ).toBe('hello');
  const project = projectWith({ setup: [`curl --fail --silent --show-error ${secured.url}greeting`] });
  const refused = [{ fork: 'outsider/app' }, { name: 'other/app' }].map((change) =>
    installer.install({ ...request, project, ...change }),
  );
  for (const { report } of await Promise.all(refused)) expect(report.failure?.output).toContain('401');

  const unset = await installerOn({}, { registries }).install(request);
  expect(unset.report.failure?.output).toContain('REGISTRY_TOKEN is not set');
});
