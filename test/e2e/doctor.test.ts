import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startGitHub } from '../github/index.ts';
import { folderWith, listen } from '../registry/fixtures.ts';
import { startNpmRegistry } from '../registry/npm-registry.ts';
import { say } from '../support/scripts.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

describe('muster doctor', () => {
  it('passes a working server, and tries each model once', async () => {
    const { github, repository } = await openWorld(() => say('Unused.'));
    repository.openIssue();
    await github.delivered();
    const machine = await openProject(() => say('Yes.'), {
      operator:
        'review_model: reasoning\nprices: { anthropic/claude-haiku-5-5: { input: 0.25, output: 7 } }\n',
    });
    machine.write({
      '.env': Object.entries(github.env)
        .map(([name, value]) => `${name}="${value}"\n`)
        .join(''),
    });
    const { stdout, exitCode } = await machine.cli(['doctor']);

    const subjects =
      'Node git sandbox Chromium pandas database fast default reasoning review_model App permissions installed owners deliveries';
    expect(stdout.match(/(?<=^✓ )\S+/gm)).toEqual(subjects.split(' '));
    expect(stdout).toContain('anthropic/claude-haiku-5-5 answered. $0.25 in, $7 out');
    expect([exitCode, machine.model.requests.length]).toEqual([0, 3]);

    machine.git('add', '.env');
    expect((await machine.cli(['doctor'])).stdout).toMatch(/^- App +APP_ID is not set/m);
  });

  it('names every fault at once, with its remedy and without a secret', async () => {
    const github = await startGitHub({
      permissions: { actions: 'read', contents: 'read', workflows: 'write' },
    });
    onTestFinished(() => github.close());
    const refuser = createServer((_, response) => response.writeHead(400).end());
    github.deliverTo(`http://127.0.0.1:${await listen(refuser)}`);
    const machine = await openProject(
      ({ model }) => (model.includes('haiku') ? { status: 401, error: 'invalid x-api-key' } : say('Yes.')),
      {
        operator:
          'owners: [acmee]\ntiers: { reasoning: anthropic/home-made }\nfallbacks: { anthropic/claude-haiku-5-5: anthropic/claude-sonnet-5-5 }\n',
      },
    );
    github.createRepository({ files: { 'README.md': 'A shop.\n' } }).openIssue();
    await github.delivered();
    const oldGit = folderWith({
      git: '#!/bin/sh\necho git version 2.9.5\n',
      bwrap: '#!/bin/sh\necho "bwrap: no namespaces" >&2; exit 1\n',
    });
    Object.assign(machine.env, github.env, {
      PATH: `${oldGit}:${process.env.PATH}`,
      DATABASE_URL: `postgres://muster:a-long-secret-password@${encodeURIComponent(folderWith())}/muster`,
    });
    const { stdout, exitCode } = await machine.cli(['doctor']);

    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/✗ git +2\.9\.5 is too old.*Install a newer git/);
    expect(stdout).toMatch(/✗ sandbox [^✗]*make user namespaces/);
    expect(stdout).toMatch(/✗ database .*Check DATABASE_URL/);
    expect(stdout).toMatch(/✗ fast .*ANTHROPIC_API_KEY/);
    expect(stdout).toMatch(/✓ default/);
    expect(stdout).toMatch(/✗ reasoning .*price/);
    expect(stdout).toMatch(/✗ permissions +It lacks checks: write, contents: write, issues: write/);
    expect(stdout).toMatch(/! permissions +It cannot rerun.*\n! permissions +It may change workflows/);
    expect(stdout).toMatch(/✗ owners +It is installed on acme, but.*\n! owners +`owners` lists acmee/);
    expect(stdout).toMatch(/✗ deliveries +1 of the last 1 failed.*WEBHOOK_SECRET/);
    expect(stdout).not.toContain('a-long-secret-password');
  });
});

describe('muster doctor --repo', () => {
  const WORKFLOW = `on: [push, pull_request]
env: { GREETING: hello, TOKEN: '\${{ secrets.TOKEN }}' }
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: |
          npm ci
          sh build.sh
      - run: sh check.sh
      - run: sh lint.sh
        working-directory: the docs
      - run: sh deploy.sh --check
  windows:
    runs-on: windows-latest
    steps: [{ run: test.bat }]
`;

  it('drafts the settings from the workflows, and tries them on a fresh install with no model', async () => {
    const registry = await startNpmRegistry([
      { name: 'greeting', version: '1.0.0', files: { word: 'hello' } },
    ]);
    onTestFinished(() => registry.close());
    const machine = await openProject(() => say('Unused.'), {
      operator: `private_hosts: ['${new URL(registry.url).host}']\n`,
      files: {
        ...registry.npmProject({ greeting: '1.0.0' }),
        '.gitignore': 'node_modules\n',
        '.github/workflows/ci.yml': WORKFLOW,
        'build.sh': 'cp node_modules/greeting/word built\n',
        'check.sh': 'grep -qx "$GREETING" built\n',
        'the docs/lint.sh': 'echo "Error: a heading is missing"; exit 3\n',
      },
    });
    machine.write({ 'node_modules/greeting/word': 'stale' });
    Object.assign(machine.env, { HOME: folderWith(), npm_config_registry: registry.url });
    const { stdout, exitCode } = await machine.cli(['doctor', '--repo', '--write']);

    expect(stdout).toMatch(
      /✓ set-up +`npm ci.*\n✓ check +`sh check.sh` passed.*\n✗ check .*exited with 3.\n.*a heading is missing/,
    );
    expect([exitCode, machine.model.requests, existsSync(join(machine.directory, 'built'))]).toEqual([
      1,
      [],
      false,
    ]);
    expect(machine.file('.github/muster.yml')).toBe(`# Drafted from .github/workflows/ci.yml.
# Left out: sh deploy.sh --check

build:
  - sh build.sh
verify:
  - sh check.sh
  - cd 'the docs' && sh lint.sh
env:
  GREETING: hello
`);

    machine.write({ '.github/muster.yml': 'setup: false\nverify: test ! -e node_modules\n' });
    expect((await machine.cli(['doctor', '--write'])).stderr).toContain('never overwritten');
    const own = await machine.cli(['doctor', '--repo']);
    expect([own.exitCode, own.stdout]).toEqual([
      0,
      expect.stringContaining('`test ! -e node_modules` passed'),
    ]);
  });
});
