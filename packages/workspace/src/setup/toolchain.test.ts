import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../../test/registry/fixtures.ts';
import { installerOn, projectWith, requestFor } from '../../../../test/registry/installer-fixture.ts';
import { memoryTree } from '../../../../test/registry/memory-tree.ts';
import { createInstaller } from './create-installer.ts';
import { readHostRegistries } from './host-registries.ts';
import { requirementOf, type ToolName } from './tools.ts';

function hostWithNodes(...versions: string[]) {
  const programs = versions.flatMap((version) =>
    ['node', 'npm'].map((name) => [
      `.nvm/versions/node/v${version}/bin/${name}`,
      `#!/bin/sh\necho v${version}`,
    ]),
  );
  return installerOn({ HOME: folderWith(Object.fromEntries(programs)) });
}

test.each<[ToolName, Record<string, string>, string | undefined]>([
  ['node', { '.nvmrc': '\uFEFF# 18 is too old\r\nv20.11.1 \r\n' }, '^20'],
  ['node', { '.nvmrc': 'lts/*' }, undefined],
  ['node', { '.tool-versions': 'python 3.12.1\nnodejs 22.1.0' }, '^22'],
  ['node', { 'package.json': '{"engines": {"node": ">=18"}}' }, '>=18'],
  ['python3', { '.python-version': '3.12.1\n3.11' }, '~3.12'],
  ['cargo', { 'rust-toolchain.toml': '[toolchain]\ntargets = ["wasm32"]\nchannel = "1.80.0"' }, '~1.80'],
  ['cargo', { 'rust-toolchain': 'nightly-2025-01-01' }, undefined],
  ['java', { '.tool-versions': 'java temurin-21.0.2+13' }, '>=21'],
])('%s with %j accepts %s', async (tool, files, accepted) => {
  expect((await requirementOf(memoryTree(files), tool)).version?.accepted).toBe(accepted);
});

test.each([
  ['4.2.0', 'v4.2.0'],
  ['4.9.9', 'v4.1.0'],
])('a project that names Node %s gets %s', async (named, expected) => {
  const installer = hostWithNodes('4.1.0', '4.2.0');
  const installation = await installer.install(requestFor({ 'package.json': '{}', '.nvmrc': named }));
  expect(await installer.printIn(installation, 'node --version')).toBe(expected);
});

test.each([
  ['5.3.1', 'v5.1.0', '4', undefined],
  ['5.3.1', 'v5.1.0', '', undefined],
  ['6', 'v4.1.0', '4', 'CI ran on Node.js 6, which Muster’s host lacks, so 4.1.0 was used.'],
])('a job that ran on Node %s gets %s, where the project names %j', async (node, expected, named, note) => {
  const installer = hostWithNodes('4.1.0', '5.1.0');
  const request = requestFor({ 'package.json': '{}', '.nvmrc': named });
  const installation = await installer.install({
    ...request,
    project: { ...request.project, runtimes: { node } },
  });
  expect(await installer.printIn(installation, 'node --version')).toBe(expected);
  expect(installation.report.otherRuntime).toBe(note);
});

test('a toolchain that has gone since it was found is named in advance again, once set-up has missed it', async () => {
  const { options } = hostWithNodes('4.1.0');
  const request = requestFor({ 'package.json': '{}', '.nvmrc': '4' });
  const missing = () => createInstaller(options).missingToolchain(request.tree, request.project);
  expect(await missing()).toBeUndefined();
  rmSync(join(options.env.HOME!, '.nvm'), { recursive: true });
  const { failure } = (await createInstaller(options).install(request)).report;
  expect([failure?.output, await missing()]).toEqual(
    Array(2).fill(expect.stringContaining('asks for Node.js 4')),
  );
});

test('a mismatched toolchain is named, before an install and by one', async () => {
  const installer = hostWithNodes('4.1.0');
  const request = requestFor({ 'package.json': '{}', '.nvmrc': '5' });
  const problem = await installer.missingToolchain(request.tree, request.project);
  expect(problem).toMatch(/^\.nvmrc asks for Node\.js 5, but Muster's host has only .*4\.1\.0/);
  expect((await installer.install(request)).report.failure?.output).toBe(problem);
});

test('a program that does not run is missing, unless set-up fetches it or is the project’s own', async () => {
  const installer = installerOn({ PATH: `${folderWith({ uv: '#!/bin/sh\nexit 1' })}:${process.env.PATH}` });
  const ask = (files: Record<string, string>, settings = {}) =>
    installer.missingToolchain(memoryTree(files), projectWith(settings));
  expect(await ask({ 'uv.lock': '' })).toContain('This project needs uv');
  expect(await ask({ 'uv.lock': '' }, { setup: ['./install'] })).toBeUndefined();
  expect(await ask({ 'package.json': '{}', 'yarn.lock': '' })).toBeUndefined();
  expect(await ask({}, { services: [{ name: 'queue' }] })).toContain('no service called "queue"');
});

test("the host's registries and authorities are taken without their credentials", async () => {
  const pem = (kind: string, body: string) => `-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----`;
  const home = folderWith({
    '.npmrc':
      '@team:registry=https://user:dummy@npm.test/team/\n//npm.test/:_authToken=dummy\nregistry=https://npm.test/',
    '.config/uv/uv.toml': '[[index]]\nurl = "https://user:dummy@python.test/simple"',
    '.cargo/config.toml': '[registries.team]\nindex = "sparse+https://cargo.test/"\ntoken = "dummy"',
    '.m2/settings.xml':
      '<server><password>dummy</password></server><mirror><url>https://maven.test/</url></mirror>',
    'client.pem': `${pem('PRIVATE KEY', 'dummy')}\n${pem('CERTIFICATE', 'authority')}`,
  });
  const env = { PATH: process.env.PATH, HOME: home, SSL_CERT_FILE: `${home}/client.pem` };

  const found = await readHostRegistries(env, ['node', 'python', 'cargo', 'maven']);

  const hosts = ['npm.test/', 'npm.test/team/', 'python.test/simple', 'cargo.test/', 'maven.test/'];
  expect(found.urls).toEqual(expect.arrayContaining(hosts.map((host) => `https://${host}`)));
  expect(found.trusted).toContain(pem('CERTIFICATE', 'authority'));
  expect(JSON.stringify(found)).not.toContain('dummy');
});
