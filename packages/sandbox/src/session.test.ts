import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { folderWith, openShell } from '../../../test/registry/fixtures.ts';
import { createSandbox, unconfinedSandbox } from './index.ts';

const bwrap = execFileSync('bash', ['-c', 'type -p bwrap'], { encoding: 'utf8' }).trim();

/** A sandbox whose bubblewrap fails to mount overlays, as it does on top of another overlay. */
function withoutOverlays() {
  const folder = folderWith({
    bwrap: `#!/bin/sh\ncase " $* " in *" --overlay "*) exit 1;; esac\nexec ${bwrap} "$@"`,
  });
  return createSandbox({ env: { ...process.env, PATH: `${folder}:${process.env.PATH}` } });
}

function isRunning(name: string) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(name);
    } catch {
      return false;
    }
  });
}

describe.each([
  ['bubblewrap', () => createSandbox({ env: process.env })],
  ['bubblewrap without overlays', withoutOverlays],
  ['no confinement', () => unconfinedSandbox(async () => true)],
])('%s', (_name, create) => {
  test('gives the exit code, and both streams in the order written', async () => {
    const { run } = await openShell(create());
    const result = await run(
      'echo one; echo two >&2; echo three >/dev/stdout; cat; seq 100000 | tail -1; exit 3',
    );
    expect(result).toMatchObject({
      exitCode: 3,
      timedOut: false,
      output: 'one\ntwo\nthree\n100000',
      outputBytes: 21,
    });
    expect((await run('head -c 3000000 /dev/zero')).outputBytes).toBe(3_000_000);
    expect((await run('kill -TERM $$')).exitCode).toBe(143);
    expect((await run('printenv CI TERM NO_COLOR')).output).toBe('true');
  });

  test('takes a script that is longer than an argument can be', async () => {
    const { print } = await openShell(create());
    expect(await print(`wc -c <<'END'\n${'é'.repeat(100_000)}\nEND`)).toBe('200001');
    await expect(print('echo \0')).rejects.toThrow('NUL');
  });

  test('keeps what is written over a layer and the home to one enclosure', async () => {
    const source = folderWith({ 'left/index.js': 'original', 'gone/index.js': '' });
    const given = {
      layers: [{ source, path: 'app/node_modules' }],
      home: folderWith({ settings: 'original' }),
    };
    const [first, second] = [await openShell(create(), given), await openShell(create(), given)];
    const show =
      'cat app/node_modules/left/index.js ~/settings; ls app/node_modules "$TMPDIR"/note 2>/dev/null | wc -l';

    await first.run(
      'printf changed | tee app/node_modules/left/index.js ~/settings "$TMPDIR"/note; rm -r app/node_modules/gone',
    );

    expect(
      await first.print('cat app/node_modules/left/index.js ~/settings "$TMPDIR"/note; ls app/node_modules'),
    ).toBe('changedchangedchangedleft');
    expect(await second.print(show)).toBe('originaloriginal3');
    expect(readFileSync(join(source, 'left/index.js'), 'utf8')).toBe('original');
  });

  test('lets a build delete a copied layer', async () => {
    const { print } = await openShell(create(), {
      layers: [{ source: folderWith({ old: '' }), path: 'dist', copied: true }],
    });
    expect(await print('ls dist; rm -r dist; ls')).toBe('old');
  });

  test('puts no layer through a link in the checkout', async () => {
    const [directory, outside, source] = [folderWith(), folderWith(), folderWith({ file: '' })];
    symlinkSync(outside, join(directory, 'app'));
    const layers = [
      { source, path: 'app/node_modules' },
      { source: join(source, 'file'), path: 'app/file' },
    ];
    await openShell(create(), { directory, layers });
    expect(readdirSync(outside)).toEqual([]);
  });

  test('does not wait for what a command leaves running, and ends it', async () => {
    const name = randomUUID();
    const { print } = await openShell(create());
    expect(await print(`(exec -a ${name} sleep 600) & echo started`)).toBe('started');
    await vi.waitFor(() => expect(isRunning(name)).toBe(false), 10_000);
  });

  test('stops at the timeout', async () => {
    const { run } = await openShell(create());
    expect(await run('sleep 600', 100)).toMatchObject({ timedOut: true, exitCode: 137 });
  });
});

test('an abort ends the whole tree, detached children included', async () => {
  const name = randomUUID();
  const { session } = await openShell(createSandbox({ env: process.env }));
  const stop = new AbortController();
  const script = `trap '' TERM; setsid bash -c 'exec -a ${name} sleep 600' & sleep 600`;
  const running = session.run({ script, timeoutMs: 50_000, signal: stop.signal });
  await vi.waitFor(() => expect(isRunning(name)).toBe(true), 10_000);

  stop.abort(new Error('stopped'));

  await expect(running).rejects.toThrow('stopped');
  await vi.waitFor(() => expect(isRunning(name)).toBe(false), 10_000);
});

test('a service lasts until its session closes', async () => {
  const name = randomUUID();
  const { session, run } = await openShell(createSandbox({ env: process.env }));
  const service = await session.start(`exec -a ${name} sleep 600`);
  await vi.waitFor(() => expect(isRunning(name)).toBe(true), 10_000);
  await run('true');
  expect(isRunning(name)).toBe(true);

  await session.close();

  expect((await service.ended).exitCode).toBe(137);
  await vi.waitFor(() => expect(isRunning(name)).toBe(false), 10_000);
  await expect(run('true')).rejects.toThrow('closed');
});

test('with no confinement, a command runs only if the user agrees', async () => {
  const confirm = vi.fn(async (script: string) => script === 'touch agreed');
  const { run, directory } = await openShell(unconfinedSandbox(confirm));
  await run('touch agreed');
  expect(await run('touch declined')).toMatchObject({
    exitCode: 126,
    output: expect.stringContaining('declined it'),
  });
  expect(['agreed', 'declined'].map((name) => existsSync(join(directory, name)))).toEqual([true, false]);
});
