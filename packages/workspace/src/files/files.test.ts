import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MusterError } from '@muster/events';
import { describe, expect, it } from 'vitest';
import { createRepository, temporaryFolder, writeFiles } from '../../../../test/support/git.ts';
import { checkOut, createWorkspace, createWorkspaces, shell } from '../../../../test/support/workspace.ts';
import type { Files, Search } from '../workspace.ts';

const signal = new AbortController().signal;
const text = async (files: Files, path: string) => (await files.read(path, 1000)).toString();
const search = (files: Files, request: Partial<Search> & { pattern: string }) =>
  files.search({ include: () => true, limit: 100, signal, ...request });
const found = async (files: Files, request: Partial<Search> & { pattern: string }) =>
  (await search(files, request)).matches.map(({ path, line, text }) => `${path}:${line}:${text}`);

describe('reading and writing', () => {
  it('follows links as commands do, and keeps modes', async () => {
    const { workspace } = await createWorkspace({
      'src/run.sh': { executable: 'one' },
      relative: { link: 'src' },
      absolute: { link: '/workspace/relative/run.sh' },
    });
    const { files } = workspace;
    expect(await files.resolve('/workspace/relative/../absolute')).toBe('src/run.sh');
    expect(await files.resolve('relative/new/file')).toBe('src/new/file');
    expect(await files.exists('relative/new/file')).toBe(false);

    await files.write('absolute', Buffer.from('echo two'));
    await files.write('relative/new/file', Buffer.from('three'));
    expect(await shell(workspace, 'src/run.sh; cat src/new/file')).toBe('two\nthree');
  });

  it('refuses every way out, and all that is not a plain file', async () => {
    const outside = temporaryFolder();
    writeFiles(outside, { secret: 'secret' });
    const { workspace } = await createWorkspace({
      'src/a': 'four',
      out: { link: outside },
      up: { link: '../..' },
      loop: { link: 'loop' },
      hooks: { link: '.git/hooks' },
    });
    const { files } = workspace;
    await shell(workspace, 'mkfifo pipe');
    const refusals = {
      'outside the workspace': [
        '../x',
        'src/../../x',
        'out/secret',
        'up/x',
        join(outside, 'secret'),
        '/workspace2/a',
        '/sandbox/output/../x',
      ],
      'loop of links': ['loop'],
      'not a regular file': ['pipe'],
      'is a folder': ['src', '.'],
      'file where a folder': ['src/a/b'],
      NUL: ['a\0b'],
      'too long': ['a'.repeat(300)],
    };
    for (const [message, paths] of Object.entries(refusals)) {
      for (const path of paths) {
        await expect(files.read(path, 100)).rejects.toThrow(message);
        await expect(files.write(path, Buffer.from('x'))).rejects.toThrow(message);
      }
    }
    for (const path of ['.git/config', 'hooks/pre-commit', 'src/.GIT/config']) {
      await expect(files.write(path, Buffer.from('x'))).rejects.toThrow('belongs to git');
    }
    await expect(files.read('src/a', 3)).rejects.toThrow('4 bytes, where the limit is 3');
    await expect(files.read('missing', 3)).rejects.toThrow(new MusterError('missing does not exist.'));
  });

  it('stays inside while a folder and a link are being swapped', async () => {
    const outside = temporaryFolder();
    writeFiles(outside, { file: 'word outside', 'only-outside': 'word outside' });
    const clone = createRepository({ 'folder/file': 'word inside', link: { link: outside } });
    const local = await createWorkspaces().local(clone.directory);
    const lease = (await local.lease())!;
    const workspace = await checkOut(lease, { commit: local.commit, runsCommands: false });
    const { files } = workspace;
    const swap = `const fs = require('fs'); console.log('started');
      for (;;) for (const name of ['folder', 'link']) {
        try { fs.renameSync(name, 'door'); fs.renameSync('door', name); }
        catch { try { fs.rmSync('door', { recursive: true }); } catch {} }
      }`;
    const swapper = spawn(process.execPath, ['-e', swap], { cwd: clone.directory });
    const seen: unknown[] = [];
    const note = (attempt: Promise<unknown>) =>
      attempt.then(
        (result) => seen.push(result),
        () => {},
      );
    try {
      await once(swapper.stdout, 'data');
      for (let round = 0; round < 3000 || !seen.includes('word inside'); round++) {
        await note(text(files, 'door/file'));
        if (round % 300 !== 0) continue;
        await note(found(files, { pattern: 'word' }));
        await note(files.glob('**', signal));
        await note(workspace.snapshot().then(({ patch }) => atob(patch)));
      }
      for (let round = 0; round < 1000; round++)
        await note(files.write(`door/new/${round % 2}`, Buffer.from('x')));
    } finally {
      swapper.kill('SIGKILL');
      await once(swapper, 'exit');
      await lease.release();
    }
    expect(JSON.stringify(seen)).not.toMatch(/word outside|only-outside/);
    expect(readdirSync(outside)).toEqual(['file', 'only-outside']);
    expect(readFileSync(join(outside, 'file'), 'utf8')).toBe('word outside');
  });

  it("reaches installed dependencies and a command's output, for reading only", async () => {
    const setup = [
      'mkdir -p node_modules/left; echo pad >node_modules/left/index.js; ln -s ../src node_modules/own',
    ];
    const { workspace } = await createWorkspace({ 'src/a.js': 'pad\n' }, { setup });
    const { files } = workspace;
    expect(await text(files, 'node_modules/left/index.js')).toBe('pad\n');
    expect(await files.resolve('node_modules/own/a.js')).toBe('src/a.js');
    expect(await files.glob('node_modules/**/*.js', signal)).toEqual(['node_modules/left/index.js']);
    expect(await found(files, { pattern: 'pad', path: 'node_modules/left' })).toEqual([
      'node_modules/left/index.js:1:pad',
    ]);
    expect(await found(files, { pattern: 'pad' })).toEqual(['src/a.js:1:pad']);
    await expect(files.write('node_modules/left/index.js', Buffer.from(''))).rejects.toThrow(
      'installed dependency',
    );

    const { outputPath } = await workspace.run({ script: 'echo printed', timeoutMs: 30_000 });
    expect(await text(files, outputPath)).toBe('printed\n');
    expect(await found(files, { pattern: 'print', path: outputPath })).toEqual([`${outputPath}:1:printed`]);
    expect(await shell(workspace, `cat ${outputPath}; ! (: >${outputPath}) 2>/dev/null`)).toBe('printed');
    expect((await workspace.snapshot()).files).toEqual([]);
  });
});

describe('glob and search', () => {
  it('see what git sees, and ignored files only from inside them', async () => {
    const { workspace } = await createWorkspace({
      '.gitignore': 'dist\n*.log\n',
      '.ignore': 'src\n',
      '.github/ci.yml': 'word\n',
      'src/.gitignore': { link: '/dev/zero' },
      'src/[id]/é.ts': 'word\r\n',
    });
    const { files } = workspace;
    await shell(
      workspace,
      "mkdir -p dist/deep; echo word | tee dist/deep/a.ts 'a [1].log' new.ts; mkfifo pipe.ts",
    );
    expect(await files.glob('**/*.{ts,yml,log}', signal)).toEqual([
      '.github/ci.yml',
      'new.ts',
      'src/[id]/é.ts',
    ]);
    expect(await files.glob('/workspace/dist/**/*.ts', signal)).toEqual(['dist/deep/a.ts']);
    expect(await files.glob('src/[id]/*.ts', signal)).toEqual(['src/[id]/é.ts']);
    expect(await files.glob('**/HEAD', signal)).toEqual([]);
    expect(await files.glob('missing/*', signal)).toEqual([]);
    await expect(files.glob('../*', signal)).rejects.toThrow('outside the workspace');
    await expect(files.glob('/*', signal)).rejects.toThrow('outside the workspace');

    expect(await found(files, { pattern: '^WORD$', ignoreCase: true, glob: '*.ts' })).toEqual([
      'new.ts:1:word',
      'src/[id]/é.ts:1:word',
    ]);
    expect(await found(files, { pattern: 'word', glob: '!*.ts' })).toEqual(['.github/ci.yml:1:word']);
    expect(await found(files, { pattern: 'word', path: 'dist' })).toEqual(['dist/deep/a.ts:1:word']);
  });

  it('cuts at the limit, with context, counting only included files', async () => {
    const { workspace } = await createWorkspace({ a: 'hit\n', b: '1\nhit\n3\n4\n5\nhit\n', c: 'hit\n' });
    const request = { pattern: 'hit', context: 1, include: (path: string) => path !== 'a' };
    expect(await found(workspace.files, { ...request, limit: 1 })).toEqual(['b:1:1', 'b:2:hit', 'b:3:3']);
    expect((await search(workspace.files, { ...request, limit: 2 })).more).toBe(true);
    expect((await search(workspace.files, { ...request, limit: 3 })).more).toBe(false);
  });

  it('explains a bad pattern or path, and takes no pattern for an option', async () => {
    const { workspace } = await createWorkspace({ a: '--pre=sh\n' });
    await expect(search(workspace.files, { pattern: '(' })).rejects.toThrow(/not valid.*unclosed group/s);
    await expect(search(workspace.files, { pattern: 'a', path: 'b' })).rejects.toThrow('b does not exist');
    expect(await found(workspace.files, { pattern: '--pre=sh' })).toEqual(['a:1:--pre=sh']);
  });
});
