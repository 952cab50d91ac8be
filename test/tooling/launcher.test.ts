import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { repositoryRoot, tree } from './tree.ts';

/** Makes the launcher, and only the launcher, take its Node for version 20. */
const asNode20 = [
  '--import',
  `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '20.0.0' });` +
    `process.execPath = '/old/node';`,
];

/** Stands in for micromamba: notes the package, and "fetches" the Node that runs these tests. */
const micromamba = `#!/bin/sh
echo "$9" >> "$XDG_CACHE_HOME/fetched"
/bin/mkdir -p "$5/bin" && /bin/ln -s '${process.execPath}' "$5/bin/node"`;

function install(files: Record<string, string>) {
  const root = tree({ 'package.json': '{"type": "module"}', 'path/bwrap': '', ...files });
  cpSync(join(repositoryRoot, 'bin'), join(root, 'bin'), { recursive: true });
  const options = { cwd: root, env: { PATH: join(root, 'path'), XDG_CACHE_HOME: join(root, 'cache') } };
  const command = [...asNode20, 'bin/muster.js'];
  return {
    root,
    run: (...words: string[]) =>
      spawnSync(process.execPath, [...command, ...words], { ...options, encoding: 'utf8' }),
    start: () => spawn(process.execPath, command, options),
  };
}

it('says in one line what to install when it can find no Node', () => {
  const { status, stderr } = install({}).run();

  expect(status).toBe(1);
  expect(stderr).toMatch(/^Muster needs Node 22\.20 .* Install Node 24, or micromamba.*\n$/);
});

it("fetches Node once, and passes on arguments, the user's PATH and the exit code", () => {
  const { root, run } = install({
    'path/micromamba': micromamba,
    'dist/main.js': `console.log(JSON.stringify([process.argv.slice(2), process.env.PATH])); process.exitCode = 7;`,
  });

  run();
  const { status, stdout, stderr } = run('run', 'two words', '$HOME');

  expect({ status, stderr }).toEqual({ status: 7, stderr: '' });
  expect(JSON.parse(stdout)).toEqual([['run', 'two words', '$HOME'], join(root, 'path')]);
  expect(readFileSync(join(root, 'cache/fetched'), 'utf8')).toBe('nodejs=24\n');
});

it('does not use a fetch that failed half way', () => {
  const { run } = install({ 'path/micromamba': `${micromamba}; exit 1`, 'dist/main.js': '' });

  expect([run().status, run().status]).toEqual([1, 1]);
});

it.each([
  ['SIGINT', [3, null]],
  ['SIGTERM', [null, 'SIGTERM']],
  ['SIGKILL', [null, 'SIGKILL']],
] as const)('passes %s on, and ends as Muster does', async (signal, ending) => {
  const launcher = install({
    'path/micromamba': micromamba,
    'dist/main.js': `process.on('SIGINT', () => process.exit(3));
      setTimeout(() => console.log('outlived its launcher'), 30_000);
      console.error('ready');`,
  }).start();
  const output = text(launcher.stdout);
  await new Promise((resolve) =>
    launcher.stderr.on('data', (chunk) => chunk.includes('ready') && resolve(chunk)),
  );

  launcher.kill(signal);

  expect(await once(launcher, 'exit')).toEqual(ending);
  expect(await output).toBe('');
});

const binary = { version: '1.0.0', optional: true, os: [process.platform], cpu: [process.arch] };
const current = { 'node_modules/tool': { version: '1.0.0' }, 'node_modules/binary': binary };

it.each([
  ['missing', undefined, 'npm install\nsource\n'],
  ['out of date', { ...current, 'node_modules/tool': { version: '0.9.0' } }, 'npm install\nsource\n'],
  ['without their binaries', { ...current, 'node_modules/binary': undefined }, 'npm install\nsource\n'],
  ['current', current, 'source\n'],
])('runs the source of a clone whose dependencies are %s', (_, installed, expected) => {
  const lockfile = (packages: object) => JSON.stringify({ packages });
  const { run } = install({
    'path/micromamba': micromamba,
    'path/npm': `#!/bin/sh\necho "npm $1"; /bin/mkdir -p node_modules; /bin/cp package-lock.json node_modules/.package-lock.json`,
    'package-lock.json': lockfile({ ...current, 'node_modules/other': { ...binary, os: ['aix'] } }),
    ...(installed && { 'node_modules/.package-lock.json': lockfile(installed) }),
    'apps/cli/src/main.ts': `console.error('source' as string);`,
    'dist/main.js': `console.error('bundle');`,
  });

  expect(run().stderr.replace(/^(Fetching|Installing).*\n/gm, '')).toBe(expected);
});
