import { readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folderWith, listen, openShell } from '../../../test/registry/fixtures.ts';
import { createSandbox, selfTest, unconfinedSandbox } from './index.ts';

const MEBIBYTE = 2 ** 20;
const sandbox = createSandbox({ env: process.env });

afterEach(() => vi.unstubAllEnvs());

describe('a command cannot reach', () => {
  test('a variable of the host', async () => {
    vi.stubEnv('DUMMY_KEY', 'dummy-value');
    const confined = await openShell(createSandbox({ env: process.env }), { env: { OWN: 'own-value' } });
    const seen = await confined.print('env; cat /proc/*/environ');
    expect(seen).toContain('own-value');
    expect(seen).not.toContain('dummy-value');
    expect(await (await openShell(unconfinedSandbox(async () => true))).print('env')).not.toContain(
      'dummy-value',
    );
  });

  test('a file outside, another run, or its own output', async () => {
    const outside = join(folderWith({ note: 'outside' }), 'note');
    const [own, other] = [await openShell(sandbox), await openShell(sandbox)];
    symlinkSync(outside, join(own.directory, 'link'));
    const { outputFile } = await own.run('touch mine');
    await other.run('touch theirs /tmp/theirs ~/theirs');

    const paths = [
      'mine',
      outside,
      'link',
      outputFile,
      `${other.directory}/theirs`,
      '/tmp/theirs',
      '~/theirs',
    ];
    expect(await own.print(`for path in ${paths.join(' ')}; do [ -e $path ] && echo $path; done`)).toBe(
      'mine',
    );
  });

  test("a loopback port of the host or of another session, though it reaches its own session's", async () => {
    const port = await listen(createServer((socket) => socket.end('host')));
    const [own, other] = [await openShell(sandbox), await openShell(sandbox)];
    const call = `cat </dev/tcp/127.0.0.1/${port}`;
    expect(await own.print(call)).toContain('refused');

    await own.session.start(`node -e "net.createServer((socket) => socket.end('own')).listen(${port})"`);

    expect(await own.print(`until (${call}) 2>/dev/null; do sleep 0.02; done`)).toBe('own');
    expect(await other.print(call)).toContain('refused');
  });

  test('anything writable but its workspace, home and temporary folders', async () => {
    const readOnly = ['/objects', '.git/objects'].map((path) => ({ source: folderWith(), path }));
    const { print } = await openShell(sandbox, { readOnly });
    const folders =
      '/ /usr /usr/bin /etc /dev /objects .git/objects "$(dirname "$(type -p node)")" . ~ /tmp /dev/shm';
    expect(await print(`for path in ${folders}; do [ -w "$path" ] && echo "$path"; done`)).toBe(
      '.\n/sandbox/home\n/tmp\n/dev/shm',
    );
  });
});

test.runIf(process.getuid?.() === 0)(
  "under root, the host's device files are mounted read-only",
  async () => {
    const { print } = await openShell(sandbox);
    expect(await print(`echo >/dev/null && grep ' /dev/null ' /proc/self/mountinfo | cut -d' ' -f6`)).toMatch(
      /^ro,/,
    );
  },
);

test('a link that one session leaves in /tmp does not steer the mounts of the next', async () => {
  const [outside, scratch] = [folderWith(), folderWith()];
  const first = await openShell(sandbox, { scratch });
  await first.run(`ln -s ${outside} /tmp/projects`);
  await first.session.close();

  const second = await openShell(sandbox, { scratch, root: '/tmp/projects/app' });

  expect(await second.print('pwd -P')).toBe('/tmp/projects/app');
  expect(readdirSync(outside)).toEqual([]);
});

test('toolchains under a home are shown without what lies beside them', async () => {
  const program = '#!/bin/sh\necho works';
  const shown = {
    '.nvm/versions/node/v18.0.0/bin/node': program,
    '.cargo/bin/cargo': program,
    '.local/bin/uv': program,
    'conda/bin/tool': program,
  };
  const kept = [
    '.npmrc',
    '.nvm/versions/node/v18.0.0/etc/npmrc',
    '.cargo/credentials.toml',
    '.local/bin/deploy',
    '.local/share/keyrings/login',
    'conda/.condarc',
    'conda/conda-meta/history',
    'conda/envs/other/file',
    'conda/share/muster/muster.db',
    'project/.git/config',
    'project/bin/make',
    'project/node_modules/.bin/pnpm',
  ];
  const home = folderWith({ ...shown, ...Object.fromEntries(kept.map((path) => [path, program])) });
  const onPath = ['', '.cargo/bin', '.local/bin', 'conda/bin', 'project/bin', 'project/node_modules/.bin'];
  const PATH = [...onPath.map((path) => join(home, path)), process.env.PATH].join(':');
  const { print } = await openShell(
    createSandbox({ env: { HOME: home, PATH, MUSTER_HOME: join(home, 'conda/share/muster') } }),
  );

  expect((await print(`cd ${home}; find . -type f | cut -c3-`)).split('\n').toSorted()).toEqual(
    Object.keys(shown).toSorted(),
  );
  expect(await print('cargo; uv; tool')).toBe('works\nworks\nworks');
});

test.each([
  [
    'memory',
    { memoryBytes: 100 * MEBIBYTE },
    'node -e "kept = Buffer.alloc(2e8, 1); setInterval(() => {}, 1e3)"',
  ],
  ['20 processes', { processes: 20 }, 'for n in {1..30}; do sleep 600 & done; wait'],
  [
    'disk',
    { diskBytes: 4 * MEBIBYTE },
    'for n in {1..500}; do head -c 1M /dev/urandom >/tmp/$n; sleep 0.02; done',
  ],
  ['output', { outputBytes: MEBIBYTE }, 'yes'],
])('a command is stopped at its limit (%s), and the session goes on', async (name, limits, script) => {
  const { run } = await openShell(createSandbox({ env: process.env, limits }));
  const { exitCode, timedOut, output, outputBytes } = await run(script);
  expect({ exitCode, timedOut }).toEqual({ exitCode: 137, timedOut: false });
  expect(output.split('\n').at(-1)).toMatch(new RegExp(`stopped because it passed .*${name}`));
  expect(outputBytes).toBeLessThan(MEBIBYTE + 100);
  expect((await run('rm -f /tmp/*; sleep 0.15')).exitCode).toBe(0);
});

test('the self-test passes a sandbox that confines, and says how to mend one that does not', async () => {
  const refusing = folderWith({
    bwrap:
      '#!/bin/sh\n[ "$1" = --help ] && exit\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1',
  });
  expect(await selfTest(sandbox)).toBeUndefined();
  expect(await selfTest(createSandbox({ env: { PATH: folderWith() } }))).toContain(
    'Install the bubblewrap package',
  );
  expect(await selfTest(createSandbox({ env: { PATH: refusing } }))).toMatch(
    /Permission denied.*AppArmor.*container/,
  );
  expect(await selfTest(unconfinedSandbox(async () => true))).toContain('read a file outside');
});
