import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  createRepository,
  type FileMap,
  temporaryFolder,
  type TestRepository,
} from '../../../../test/support/git.ts';
import { checkOut, createProject, createWorkspaces, shell } from '../../../../test/support/workspace.ts';
import type { LocalCheckout } from '../workspaces.ts';

const five = '1\n2\n3\n4\n5\n';
const open = (clone: TestRepository) => createWorkspaces().local(clone.directory);
const read = (clone: TestRepository, path: string) => readFileSync(join(clone.directory, path), 'utf8');
const gitState = (clone: TestRepository) => [
  read(clone, '.git/index'),
  clone.git('show-ref', '--head'),
  clone.git('count-objects'),
];

async function changeBy(local: LocalCheckout, script: string) {
  const workspace = await checkOut(local.repository, { commit: local.commit });
  await shell(workspace, script);
  return workspace.snapshot();
}

function clonePartly(origin: TestRepository, folder: string, ...flags: string[]) {
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('clone', '--filter=blob:none', ...flags, origin.remote.url, folder);
}

describe('a local checkout', () => {
  it('is HEAD when clean, from any folder in it', async () => {
    const clone = createRepository({ 'src/a': '1' });
    expect(await createWorkspaces().local(join(clone.directory, 'src'))).toMatchObject({
      root: clone.directory,
      commit: clone.head(),
    });
  });

  it("has uncommitted work, and leaves the user's git as it was", async () => {
    const clone = createRepository({ '.gitignore': '.env\n', staged: '1', edited: '1', gone: '1' });
    clone.write({ staged: '2' });
    clone.git('add', 'staged');
    clone.write({
      edited: '2',
      gone: null,
      new: '2',
      '.env': 'secret',
      notes: 'x',
      '.git/info/exclude': 'notes',
    });
    const before = gitState(clone);
    const local = await open(clone);
    const workspace = await checkOut(local.repository, { commit: local.commit });

    expect(await shell(workspace, 'pwd; grep "" *; ls -A | wc -l; git status -s; git log --format=%s')).toBe(
      `${clone.directory}\nedited:2\nnew:2\nstaged:2\n5\nUncommitted work\nStart the project`,
    );
    expect(gitState(clone)).toEqual(before);
  });

  it.each<[string, (origin: TestRepository, folder: string) => unknown]>([
    ['a shallow clone', (origin, folder) => origin.git('clone', '--depth=1', origin.remote.url, folder)],
    ['a partial clone', (origin, folder) => clonePartly(origin, folder)],
    ['a clone that borrows objects', (origin, folder) => origin.git('clone', '--shared', '.', folder)],
    ['a linked worktree', (origin, folder) => origin.git('worktree', 'add', folder)],
    ['a split index', (origin, folder) => origin.git('clone', '-c', 'core.splitIndex=true', '.', folder)],
  ])('works in %s', async (_, make) => {
    const origin = createRepository({ a: '1' });
    origin.commit({ a: '2' }, 'Second');
    const folder = join(temporaryFolder(), 'clone');
    make(origin, folder);
    const local = await createWorkspaces().local(folder);
    expect(local.commit).toBe(origin.head());
    const workspace = await checkOut(local.repository, { commit: local.commit });
    expect(await shell(workspace, 'git log --format=%s | sed -n 1p')).toBe('Second');
  });

  it('sees the whole history once a shallow clone has fetched it', async () => {
    const origin = createRepository({ a: '1' });
    const [first, second] = [origin.head(), origin.commit({ a: '2' })];
    const [folder, workspaces] = [temporaryFolder(), createWorkspaces()];
    origin.git('clone', '--depth=1', origin.remote.url, folder);
    origin.git('-C', folder, 'fetch', '--depth=1', 'origin', first);
    const mergeBase = async () => (await workspaces.local(folder)).repository.mergeBase(first, second);
    expect(await mergeBase()).toBeUndefined();
    origin.git('-C', folder, 'fetch', '--unshallow');
    expect(await mergeBase()).toBe(first);
  });

  it('says what to do with a partial clone that lacks some of its files', async () => {
    const [folder, workspaces] = [temporaryFolder(), createWorkspaces()];
    clonePartly(createRepository({ a: '1', 'far/b': '2' }), folder, '--sparse');
    const local = await workspaces.local(folder);
    const workspace = await checkOut(local.repository, { commit: local.commit });
    await expect(workspace.ready()).rejects.toThrow(/far\/b.*git sparse-checkout disable/s);
  });

  it('works in a SHA-256 clone, from uncommitted work to Apply', async () => {
    const clone = createRepository({ 'src/a': '1\n' }, temporaryFolder(), 'sha256');
    clone.write({ b: '1\n' });
    const local = await open(clone);
    await local.apply(await changeBy(local, 'git log --format=%s >src/a'));
    expect(read(clone, 'src/a')).toBe('Uncommitted work\nStart the project\n');
  });

  it('works before the first commit', async () => {
    const clone = createRepository();
    clone.write({ a: '1\n' });
    const local = await open(clone);
    const change = await changeBy(local, 'echo 2 >>a');
    await local.keep(change, 'kept', 'Add a line');
    await local.apply(change);
    expect([read(clone, 'a'), clone.git('show', 'kept:a')]).toEqual(['1\n2\n', '1\n2']);
  });

  it('says so outside a repository', async () => {
    await expect(createWorkspaces().local(temporaryFolder())).rejects.toThrow(
      /not in a git repository.*git init/,
    );
  });

  it("runs nothing that the user's config names", async () => {
    const clone = createRepository({ '.gitattributes': '* filter=planted\n', a: '1\n' });
    const marker = join(temporaryFolder(), 'ran');
    const hook = { executable: `#!/bin/sh\ntouch ${marker}\n` };
    clone.write({ a: '2\n', 'hooks/reference-transaction': hook, 'hooks/post-index-change': hook });
    clone.git('config', 'core.hooksPath', join(clone.directory, 'hooks'));
    for (const key of ['filter.planted.clean', 'filter.planted.smudge', 'core.fsmonitor'])
      clone.git('config', key, `touch ${marker}`);
    const local = await open(clone);
    const change = await changeBy(local, 'echo 3 >a');
    await local.apply(change);
    await local.keep(change, 'kept', 'Three');
    expect([read(clone, 'a'), existsSync(marker)]).toEqual(['3\n', false]);
  });

  it("shows the user's dependencies against the worktree, and installs only without them", async () => {
    const clone = createRepository({
      '.gitignore': 'node_modules\n.npmrc\n',
      'package.json': '{}',
      'src/a': 'user',
    });
    const project = createProject({ setup: ['mkdir node_modules; echo fresh >node_modules/left'] });
    const bare = await open(clone);
    expect(
      await shell(await checkOut(bare.repository, { commit: bare.commit, project }), 'cat node_modules/left'),
    ).toBe('fresh');

    clone.write({
      '.npmrc': 'secret',
      'node_modules/left': 'own\n',
      'node_modules/self': { link: join(clone.directory, 'src') },
      'env/.gitignore': '*',
      'env/pyvenv.cfg': '',
      'env/bin/tool': { executable: 'echo tool' },
    });
    const local = await open(clone);
    const workspace = await checkOut(local.repository, { commit: local.commit, project });
    const script =
      'echo agent >src/a; cat node_modules/{left,self/a}; tool; test ! -e .npmrc; echo x >node_modules/left';
    expect(await shell(workspace, script)).toBe('own\nagent\ntool');
    expect([read(clone, 'src/a'), read(clone, 'node_modules/left')]).toEqual(['user', 'own\n']);
    expect((await workspace.snapshot()).files.map(({ path }) => path)).toEqual(['src/a']);
  });
});

describe('apply', () => {
  it('merges with later edits, touches nothing else, and can be reverted', async () => {
    const clone = createRepository({ a: five, other: '1', 'old/b': '1' });
    const local = await open(clone);
    const change = await changeBy(
      local,
      'sed -i s/5/agent/ a; rm -r old; echo x >old; mkdir new; ln -s ../a new/link',
    );
    clone.write({ a: five.replace('1', 'user'), other: '2' });
    chmodSync(join(clone.directory, 'a'), 0o600);
    const before = [gitState(clone), statSync(join(clone.directory, 'other')).ctimeMs];

    expect(await local.apply(change)).toEqual({ conflicts: [] });
    expect([read(clone, 'new/link'), read(clone, 'old')]).toEqual(['user\n2\n3\n4\nagent\n', 'x\n']);
    expect(statSync(join(clone.directory, 'a')).mode & 0o777).toBe(0o600);
    expect([gitState(clone), statSync(join(clone.directory, 'other')).ctimeMs]).toEqual(before);
    expect(await local.apply(change)).toEqual({ conflicts: [] });

    expect(await local.revert(change)).toEqual({ conflicts: [] });
    expect([read(clone, 'a'), clone.git('status', '--short')]).toEqual([
      five.replace('1', 'user'),
      ' M a\n M other',
    ]);
  });

  it.each<[string, FileMap, string]>([
    ['an edit of the same line', { a: 'user\n' }, 'a'],
    ['an ignored file of the same name', { '.git/info/exclude': 'new', 'new/b': 'user' }, 'new/b'],
    ['a file where a folder goes', { new: 'user' }, 'new/b'],
    ['a link where a folder goes', { new: { link: '.git' } }, 'new/b'],
    ['a folder where a file goes', { 'new/b/c': 'user' }, 'new/b'],
  ])('writes nothing when it meets %s', async (_, edits, conflict) => {
    const clone = createRepository({ a: '1\n', 0: '1\n' });
    const local = await open(clone);
    const change = await changeBy(local, 'mkdir new; echo agent | tee 0 a new/b');
    clone.write(edits);
    const before = clone.git('status', '--short', '--ignored', '-uall');
    expect(await local.apply(change)).toEqual({ conflicts: [conflict] });
    expect(clone.git('status', '--short', '--ignored', '-uall')).toBe(before);
  });

  it.each<[string, FileMap]>([
    ['converted on checkout', { '.gitattributes': '* text eol=crlf\n' }],
    ['normalised only on commit', { '.gitattributes': '* text=auto\n' }],
    ['stored as they are', {}],
  ])('keeps CRLF line endings that are %s', async (_, attributes) => {
    const clone = createRepository({ ...attributes, a: five.replaceAll('\n', '\r\n') });
    utimesSync(join(clone.directory, 'a'), 1, 1);
    const local = await open(clone);
    expect(local.commit).toBe(clone.head());
    await local.apply(await changeBy(local, 'sed -i s/5/agent/ a'));
    expect(read(clone, 'a')).toBe('1\r\n2\r\n3\r\n4\r\nagent\r\n');
  });
});

describe('keep', () => {
  it('commits the change alone where it can, as the user, and overwrites no branch', async () => {
    const clone = createRepository({ a: five });
    clone.git('config', 'user.name', 'contributor');
    clone.write({ a: five.replace('1', 'user'), draft: 'x\n' });
    const local = await open(clone);
    const alone = await changeBy(local, 'sed -i s/5/agent/ a');
    await local.keep(alone, 'muster/alone', 'Fix five');
    await local.keep(alone, 'muster/alone', 'Fix five');
    expect(clone.git('log', '--format=%an: %s', '--name-only', 'main..muster/alone')).toBe(
      'contributor: Fix five\n\na',
    );
    expect(clone.git('show', 'muster/alone:a')).toBe('1\n2\n3\n4\nagent');

    const dependent = await changeBy(local, 'echo y >>draft');
    await expect(local.keep(dependent, 'main', 'Draft')).rejects.toThrow('already exists');
    await local.keep(dependent, 'muster/both', 'Draft');
    expect(clone.git('log', '--format=%s', 'main..muster/both')).toMatch(/^Draft\nUncommitted work/);
    expect(clone.git('fsck', '--no-dangling')).toBe('');
  });
});

describe('a lease', () => {
  it("works in the user's folder with their .git closed, across a wait, until Discard", async () => {
    const clone = createRepository({ a: '1\n', b: '1\n' });
    clone.write({ b: 'user\n' });
    const local = await open(clone);
    const lease = (await local.lease())!;
    expect(await local.lease()).toBeUndefined();
    const first = await checkOut(lease, { commit: local.commit });
    await shell(first, 'echo 2 >a; echo x >new; git diff --stat');
    await expect(shell(first, 'echo x >.git/hooks/pre-commit')).rejects.toThrow('Read-only');
    await expect(shell(first, 'mv .git aside')).rejects.toThrow('busy');
    const saved = await first.snapshot();
    await first.close();

    clone.write({ b: 'meanwhile\n', mine: 'x' });
    const second = await checkOut(lease, { commit: local.commit, change: saved });
    await shell(second, 'echo 3 >a');
    const change = await second.snapshot();
    expect([change.files.map(({ path }) => path), read(clone, 'a')]).toEqual([['a', 'new'], '3\n']);
    await lease.release();

    await local.revert(change);
    expect(clone.git('status', '--short')).toBe(' M b\n?? mine');
    await (await local.lease())!.release();
  });
});

describe('when a process dies', () => {
  it('its lease is free and its workspace is swept, and not before', async () => {
    const clone = createRepository({ a: '1' });
    const home = temporaryFolder();
    const script = `import { openWorkspaces } from '@muster/workspace';
      const local = await openWorkspaces({ home: process.argv[1], env: process.env }).local(process.argv[2]);
      await local.lease();
      const project = { build: [], services: [] };
      await local.repository.checkout({ commit: local.commit, project, signal: new AbortController().signal });
      console.log('holding');
      process.stdin.resume();`;
    const args = ['--input-type=module', '-e', script, home, clone.directory];
    const holder = spawn(process.execPath, args, {
      cwd: import.meta.dirname,
      env: { PATH: process.env.PATH },
    });
    const workspaces = createWorkspaces(home);
    const trees = () =>
      readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('tree/a'));
    const local = await workspaces.local(clone.directory);
    try {
      await once(holder.stdout, 'data');
      await workspaces.sweep(0);
      expect([await local.lease(), trees().length]).toEqual([undefined, 1]);
    } finally {
      holder.kill('SIGKILL');
      await once(holder, 'exit');
    }
    await workspaces.sweep(60_000);
    expect(trees()).toEqual([]);
    await (await local.lease())!.release();
  });
});
