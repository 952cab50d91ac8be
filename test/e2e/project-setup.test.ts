import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../registry/fixtures.ts';
import { pathWithPnpm } from '../registry/installer-fixture.ts';
import { type NpmRegistry, startNpmRegistry } from '../registry/npm-registry.ts';
import { cast, task, together } from '../support/casts.ts';
import { skipPostgres } from '../support/postgres.ts';
import { bash, edit, lastText, playing, say, write } from '../support/scripts.ts';
import { openWorld, type WorldOptions } from './world.ts';

/** Each story installs several times, which takes long on a busy machine. */
const PATIENCE_MS = 120_000;
vi.setConfig({ testTimeout: PATIENCE_MS });

const PACKAGES = [
  { name: 'greeting', version: '1.0.0', files: { word: 'hello' } },
  { name: 'greeting', version: '2.0.0', files: { word: 'good day' } },
];
const COMPLAINT = 'Error: the greeting is wrong';
const expectFile = (path: string, word: string) =>
  `grep -qx "${word}" ${path} || { echo "${COMPLAINT}"; exit 1; }\n`;

let registry: NpmRegistry;
beforeAll(async () => {
  registry = await startNpmRegistry(PACKAGES);
});
afterAll(() => registry.close());

async function openProject(turns: Parameters<typeof playing>[0], options: WorldOptions) {
  const env = { HOME: folderWith(), npm_config_registry: registry.url, ...options.env };
  const world = await openWorld(playing(turns), { ...options, env });
  const result = (thread: Parameters<typeof world.result>[0]) => world.result(thread, 1, PATIENCE_MS);
  return {
    ...world,
    result,
    /** What the agent was last told before its nth reply, counting from 0. */
    told: (nth: number) => lastText(world.agentRequests()[nth]!),
    fixed: (path: string) =>
      world.repository.file(
        path,
        world.repository.branches().find((name) => name.startsWith('muster/')),
      ),
    async ask(task = '@debugger') {
      const issue = world.repository.openIssue({});
      issue.comment(task);
      return (await result(issue)).body;
    },
  };
}

it('debugs a failed npm ci, and proves the mended lockfile', async () => {
  const world = await openProject([bash('npm install'), say('The lockfile was stale.')], {
    files: registry.npmProject({ greeting: '1.0.0' }),
  });
  const bumped = registry.npmProject({ greeting: '2.0.0' })['package.json']!;
  const pull = world.repository.openPullRequest({ files: { 'package.json': bumped } });
  const output = `npm error code EUSAGE
npm error
npm error \`npm ci\` can only install packages when your package.json and package-lock.json or npm-shrinkwrap.json are in sync. Please update your lock file with \`npm install\` before continuing.
npm error
npm error Invalid: lock file's greeting@1.0.0 does not satisfy greeting@2.0.0
npm error
npm error Clean install a project
npm error A complete log of this run can be found in: /home/runner/.npm/_logs/debug-0.log`;
  pull.addJob({ command: 'npm ci', output });
  pull.comment('@debugger');
  const { body } = await world.result(pull);

  expect(world.told(1)).toContain('Set-up ran again');
  expect(body).toContain('✅ **Proof:** CI’s <code>npm ci</code>');
  expect(body).not.toContain('Mend the install');
  expect(world.fixed('package-lock.json')).toContain('greeting-2.0.0.tgz');
});

it('updates pnpm’s lockfile before the proof, for an agent that only edited the manifest', async () => {
  const manifest = JSON.stringify({ name: 'shop', dependencies: { greeting: '2.0.0' } });
  const world = await openProject([write('package.json', manifest), say('It was not declared.')], {
    env: { PATH: pathWithPnpm() },
    files: { 'pnpm-lock.yaml': "lockfileVersion: '9.0'\nimporters:\n  .: {}\n" },
  });
  const pull = world.repository.openPullRequest({
    files: {
      'check.sh': expectFile('-s node_modules/greeting/word', 'good day'),
      'package.json': '{"name":"shop"}',
    },
  });
  pull.addJob({
    command: 'echo start\npnpm install --frozen-lockfile\nsh check.sh',
    output: `start\n${COMPLAINT}`,
  });
  pull.comment('@debugger');

  expect((await world.result(pull)).body).toContain('✅ **Proof:**');
  expect(world.fixed('pnpm-lock.yaml')).toContain('greeting@2.0.0');
});

it('runs CI’s step in its folder, with its install, build, shell and plain variables', async () => {
  const workflow = (folder: string) => `defaults: { run: { working-directory: ${folder} } }
jobs:
  test:
    steps:
      - run: npm ci
      - run: sh lint.sh
        continue-on-error: true
      - run: sh build.sh
      - run: sh check.sh | cat
        shell: bash
        env:
          NAME: \${{ matrix.name }}
          TOKEN: \${{ secrets.TOKEN }}
`;
  const web = Object.entries({
    ...registry.npmProject({ greeting: '1.0.0' }),
    'build.sh': 'echo "$(cat node_modules/greeting/word)$(cat gap)" >built\n',
    'check.sh': `[ "$(cat built) $NAME$TOKEN" = "hello, world" ] || { echo "${COMPLAINT}"; exit 1; }\n`,
    gap: ',',
  });
  const world = await openProject(
    [write('web/gap', ','), bash('cat web/node_modules/greeting/word'), say('A comma.')],
    {
      files: {
        ...Object.fromEntries(web.map(([path, content]) => [`web/${path}`, content])),
        '.github/workflows/api.yml': workflow('api'),
        '.github/workflows/ci.yml': workflow('web'),
      },
    },
  );
  const pull = world.repository.openPullRequest({ files: { 'web/gap': ';' } });
  pull.addJob({
    earlier: [{ command: 'npm ci' }, { command: 'sh lint.sh', exitCode: 1 }, { command: 'sh build.sh' }],
    command: 'sh check.sh | cat',
    shell: '/usr/bin/bash --noprofile --norc -e -o pipefail {0}',
    env: { NAME: 'world', TOKEN: '***', PATH: '/opt/hostedtoolcache/bin' },
    output: COMPLAINT,
  });
  pull.comment('@debugger');

  expect((await world.result(pull)).body).toContain(
    '✅ **Proof:** CI’s <code>sh check.sh &#124; cat</code> in <code>web</code>',
  );
  expect(world.told(2)).toBe('hello\n[exit 0]');
});

it('gives a child the subfolder that was installed for its parent', async () => {
  const web = Object.entries(registry.npmProject({ greeting: '1.0.0' }));
  const parts = cast({
    'Ask.': [together(task('verifier', 'Look.')), say('Asked.')],
    'Look.': [bash('cat web/node_modules/greeting/word'), say('Seen.')],
  });
  const world = await openProject([parts, parts], {
    settings: 'review: false',
    files: {
      ...Object.fromEntries(web.map(([path, content]) => [`web/${path}`, content])),
      '.github/workflows/ci.yml': 'jobs: { test: { steps: [{ run: npm test, working-directory: web }] } }',
    },
  });
  const pull = world.repository.openPullRequest({ files: { 'web/gap': ';' } });
  pull.addJob({ command: 'npm test', output: COMPLAINT });
  pull.comment('/muster Ask.');
  await world.result(pull);
  expect(world.told(2)).toBe('hello\n[exit 0]');
});

it.skipIf(skipPostgres)(
  'builds every checkout, and keeps PostgreSQL for the agent and fresh for each proof',
  async () => {
    const settings = `build: [cp greeting built]
env: { DATABASE_URL: 'postgres://shop@localhost/shop' }
services: [{ name: postgres }]
verify: [sh check.sh]
`;
    const check = `psql -q "$DATABASE_URL" -c 'create table sales ()' || exit 2\n${expectFile('built', 'hello')}`;
    const turns = [
      bash('sh check.sh'),
      bash('sh check.sh'),
      edit('greeting', 'hullo', 'hello'),
      say('A typo.'),
    ];
    const world = await openProject(turns, { settings, files: { 'check.sh': check, greeting: 'hullo\n' } });

    expect(await world.ask()).toMatch(/✅ \*\*Proof:\*\* The settings’.*1 file changed/s);
    expect(world.told(1)).toContain(COMPLAINT);
    expect(world.told(2)).toContain('relation "sales" already exists');
  },
);

it('signs for a private registry outside the sandbox, and never for a fork', async () => {
  const secured = await startNpmRegistry(PACKAGES, 'dummy-token');
  onTestFinished(() => secured.close());
  const world = await openProject(
    [bash('cat node_modules/greeting/word && ! env | grep -r dummy-tok[e]n - ~'), say('Looked.')],
    {
      operator: `registries: [{ url: '${secured.url}', token_env: REGISTRY_TOKEN, repositories: [acme/shop] }]\n`,
      env: { npm_config_registry: secured.url, REGISTRY_TOKEN: 'dummy-token' },
      files: secured.npmProject({ greeting: '1.0.0' }),
    },
  );
  await world.ask('@test-runner');
  expect(world.told(1)).toBe('hello\n[exit 0]');

  secured.requests.length = 0;
  const pull = world.repository.openPullRequest({ fork: true, files: { README: 'Hello' } });
  pull.comment('@test-runner');
  expect((await world.result(pull)).body).toMatch(/Set-up failed.*401/s);
  expect(secured.requests.filter(({ authorization }) => authorization)).toEqual([]);
});

describe('toolchains', () => {
  it('names a mismatch before any model is called, and runs once a version file allows the host’s', async () => {
    const world = await openProject([bash('node -v'), say('Ran.')], { files: { '.nvmrc': '3.1.4\n' } });
    expect(await world.ask('@test-runner')).toMatch(
      /\.nvmrc asks for Node\.js 3\.1\.4.*make \.nvmrc allow a version that the host has/,
    );
    expect(world.model.requests).toEqual([]);

    const [major] = process.versions.node.split('.');
    for (const nvmrc of ['lts/*\n', `\uFEFFv${major}.0.0\r\n`]) {
      world.repository.push({ '.nvmrc': nvmrc, 'package.json': '{"engines":{"node":">=18"}}' });
      expect(await world.ask('@test-runner')).toContain('Ran.');
      expect(lastText(world.agentRequests().at(-1)!)).toContain(`v${major}.`);
    }
  });

  it('uses one under the host’s home, read-only and without the credentials beside it', async () => {
    const HOME = folderWith({
      '.nvm/versions/node/v3.1.4/bin/node': '#!/bin/sh\necho v3.1.4',
      '.nvm/.npmrc': 'token',
      '.npmrc': 'token',
    });
    const look = `node -v; touch ${HOME}/.nvm/versions/node/v3.1.4/bin/node; cat ${HOME}/.npmrc ${HOME}/.nvm/.npmrc`;
    const world = await openProject([bash(look), say('Ran.')], { env: { HOME }, files: { '.nvmrc': '3\n' } });
    const issue = world.repository.openIssue({});
    issue.comment('@test-runner');
    (await world.said(issue, 'may hold credentials')).tick('Allow');
    await world.result(issue);
    expect(world.told(1)).toMatch(/^v3\.1\.4\n.*Read-only.*\n.*No such file.*\n.*No such file/);
  });
});

it('fixes a repository that has a submodule and an LFS pointer, and leaves both alone', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`;
  const world = await openProject([edit('greeting', 'hullo', 'hello'), say('A typo.')], {
    settings: 'verify: [sh check.sh]\n',
    files: {
      'check.sh': expectFile('greeting', 'hello'),
      greeting: 'hullo\n',
      '.gitattributes': '*.png filter=lfs -text\n',
      'logo.png': pointer,
    },
  });
  world.repository.push({
    '.gitmodules': '[submodule "vendor"]\npath = vendor\nurl = ../vendor\n',
    vendor: { mode: '160000', content: '1'.repeat(40) },
  });
  expect(await world.ask()).toMatch(/✅ \*\*Proof:\*\*.*1 file changed/s);
  expect(world.fixed('logo.png')).toBe(pointer);
});
