import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { repositoryRoot, tree } from './tree.ts';

/** Stands in for micromamba: notes the package, and makes an empty program of it. */
const micromamba = `#!/bin/sh
echo "$9" >> "$XDG_CACHE_HOME/fetched"
/bin/mkdir -p "$5/bin" && : > "$5/bin/bwrap"`;
const SHOW_PATH = { 'dist/main.js': 'console.log(process.env.PATH);' };

function install(files: Record<string, string>) {
  const root = tree({ 'package.json': '{"type": "module"}', ...files });
  cpSync(join(repositoryRoot, 'bin'), join(root, 'bin'), { recursive: true });
  const env = { PATH: join(root, 'path'), XDG_CACHE_HOME: join(root, 'cache') };
  const node = (...words: string[]) =>
    spawnSync(process.execPath, words, { cwd: root, env, encoding: 'utf8' });
  return { root, env, node, run: () => node('bin/muster.js') };
}

it('says in one line that an older Node will not do', () => {
  const asNode24 = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '24.1.0' })`;
  const { status, stderr } = install(SHOW_PATH).node('--import', asNode24, 'bin/muster.js');

  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: 'Muster needs Node 26 or later, and this is 24.1.0.\n',
  });
});

it('fetches a missing bubblewrap once', () => {
  const { root, env, run } = install({ 'path/micromamba': micromamba, ...SHOW_PATH });

  run();
  expect(run()).toMatchObject({
    stdout: `${env.PATH}:${join(root, 'cache/muster/bwrap/bin')}\n`,
    stderr: '',
  });
  expect(readFileSync(join(root, 'cache/fetched'), 'utf8')).toBe('bubblewrap\n');
});

it('does not use a fetch that failed half way', () => {
  const { env, run } = install({ 'path/micromamba': `${micromamba}; exit 1`, ...SHOW_PATH });

  expect([run().stdout, run().stdout]).toEqual([`${env.PATH}\n`, `${env.PATH}\n`]);
});

it('gives a script its arguments, and ends as the script does', () => {
  const { node } = install({
    'script.ts': 'console.log(process.argv.slice(2).join()); process.exitCode = 7;',
  });

  expect(node('bin/run.js', 'script.ts', 'two words', '$HOME')).toMatchObject({
    status: 7,
    stdout: 'two words,$HOME\n',
    stderr: '',
  });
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
    'path/npm': `#!/bin/sh\necho "npm $1"; /bin/mkdir -p node_modules; /bin/cp package-lock.json node_modules/.package-lock.json`,
    'package-lock.json': lockfile({ ...current, 'node_modules/other': { ...binary, os: ['aix'] } }),
    ...(installed && { 'node_modules/.package-lock.json': lockfile(installed) }),
    'apps/cli/src/main.ts': `console.error('source' as string);`,
    'dist/main.js': `console.error('bundle');`,
  });

  expect(run().stderr.replace(/^Installing.*\n/gm, '')).toBe(expected);
});
