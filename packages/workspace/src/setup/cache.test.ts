import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox } from '@muster/sandbox';
import { expect, test, vi } from 'vitest';
import { folderWith } from '../../../../test/registry/fixtures.ts';
import { installerOn, projectWith, requestFor } from '../../../../test/registry/installer-fixture.ts';
import { memoryTree } from '../../../../test/registry/memory-tree.ts';
import { createInstaller } from './create-installer.ts';

// With no package manager on the host's PATH, no time goes on asking them for their settings.
const HOST = { PATH: '' };
const sandbox = createSandbox({ env: process.env });
const project = projectWith({ setup: ['cat source >generated'] });
const request = requestFor({ source: 'one' }, { project });

function entriesOf(home: string) {
  return readdirSync(join(home, 'setup')).flatMap((parent) => {
    const folder = join(home, 'setup', parent);
    return readdirSync(folder).map((name) => join(folder, name));
  });
}

test('a project with nothing to install opens no sandbox and writes nothing', async () => {
  const open = vi.fn();
  const installer = installerOn(HOST, { sandbox: { open } });
  const requests = [
    requestFor({ 'README.md': '' }),
    requestFor({ 'package.json': '{"scripts": {"test": "node --test"}}' }),
    requestFor({ 'go.mod': '' }, { project: projectWith({ setup: [] }) }),
  ];
  for (const each of requests) expect((await installer.install(each)).report.status).toBe('none');
  expect(open).not.toHaveBeenCalled();
  expect(readdirSync(installer.options.home)).toEqual([]);
});

test('installers that share only a folder install once between them', async () => {
  const { options } = installerOn(HOST, { sandbox });
  const results = await Promise.all([1, 2, 3].map(() => createInstaller(options).install(request)));
  expect(results.map(({ report }) => report.status).toSorted()).toEqual(['cached', 'cached', 'installed']);
});

test('each input, repository and fork has an installation of its own', async () => {
  const installer = installerOn(HOST, { sandbox });
  const changes = [
    {},
    { repository: 'two' },
    { fork: 'outsider/app' },
    { tree: memoryTree({ source: 'two' }) },
    { project: { ...project, env: { MODE: 'test' } } },
  ];
  for (const change of changes)
    expect((await installer.install({ ...request, ...change })).report.status).toBe('installed');

  await installer.forget('one');
  expect(entriesOf(installer.options.home)).toHaveLength(1);
});

test("set-up never sees an agent's source, with or without a change to a manifest", async () => {
  const installer = installerOn(HOST, { sandbox });
  const both = projectWith({ setup: ['cat source app/package.json >generated'] });
  const baseline = memoryTree({ source: 'original ', 'app/package.json': 'original' });
  const generatedBy = async (files: Record<string, string>) =>
    installer.printIn(
      await installer.install(requestFor(files, { project: both, baseline })),
      'cat generated',
    );

  expect(await generatedBy({ source: 'edited ', 'app/package.json': 'original' })).toBe('original original');
  expect(await generatedBy({ source: 'edited ', 'app/package.json': 'edited' })).toBe('original edited');
});

test('keeps what set-up adds, but for links', async () => {
  const setup = [
    `mkdir dist node_modules; touch src/made; ln -s ${folderWith()} vendor; echo edited >src/own`,
  ];
  const { layers } = await installerOn(HOST, { sandbox }).install(
    requestFor({ 'src/own': '' }, { project: projectWith({ setup }) }),
  );
  expect(Object.fromEntries(layers.map(({ path, copied }) => [path, copied]))).toEqual({
    dist: true,
    node_modules: false,
    'src/made': true,
  });
});

test('a failure is tried again after a minute', async () => {
  const installer = installerOn(HOST, { sandbox });
  const failing = { ...request, project: projectWith({ setup: ['date +%N; exit 7', 'echo later'] }) };
  const failure = async () => (await installer.install(failing)).report.failure;
  const first = await failure();
  expect(first).toMatchObject({ command: 'date +%N; exit 7', exitCode: 7 });
  expect(await failure()).toEqual(first);

  utimesSync(join(entriesOf(installer.options.home)[0]!, 'outcome.json'), 0, Date.now() / 1000 - 61);
  expect(await failure()).not.toEqual(first);
});

test('an abort rejects, and leaves nothing behind', async () => {
  const installer = installerOn(HOST, { sandbox });
  const stop = new AbortController();
  const running = installer.install({
    ...request,
    project: projectWith({ setup: ['sleep 600'] }),
    signal: stop.signal,
  });
  await vi.waitFor(() => expect(entriesOf(installer.options.home)).toHaveLength(2), 10_000);
  stop.abort(new Error('stopped'));
  await expect(running).rejects.toThrow('stopped');
  expect(entriesOf(installer.options.home)).toEqual([]);
});

test('a sweep removes only what has not been asked for', async () => {
  const installer = installerOn(HOST, { sandbox });
  const other = { ...request, fork: 'outsider/app' };
  await Promise.all([request, other].map((each) => installer.install(each)));
  for (const entry of entriesOf(installer.options.home)) utimesSync(entry, 0, 0);
  await installer.install(request);

  await installer.sweep(60_000);

  expect((await installer.install(request)).report.status).toBe('cached');
  expect((await installer.install(other)).report.status).toBe('installed');
});
