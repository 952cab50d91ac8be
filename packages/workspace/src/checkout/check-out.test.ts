import { diffOf } from '@muster/events';
import { describe, expect, it } from 'vitest';
import {
  checkOut,
  createMirror,
  createProject,
  createWorkspace,
  shell,
} from '../../../../test/support/workspace.ts';

const lines = (...values: (string | number)[]) => `${values.join('\n')}\n`;

describe("the agent's git", () => {
  it('has the history, and shows a saved change as uncommitted work', async () => {
    const { workspace, repository, commit } = await createWorkspace({ 'a.txt': 'one\n' });
    await workspace.files.write('a.txt', Buffer.from('two\n'));
    const resumed = await checkOut(repository, { commit, change: await workspace.snapshot() });

    expect(await shell(resumed, 'git status --short; git log --format=%s')).toBe(
      ' M a.txt\nStart the project',
    );
    expect(
      await shell(resumed, 'git stash -q; git blame a.txt; git stash pop -q; git commit -qam Two'),
    ).toContain('maintainer');
    expect(diffOf(await resumed.snapshot())).toContain('-one\n+two\n');
  });

  it("has a local commit that it is given, and no other run's work", async () => {
    const { workspace, repository } = await createWorkspace({ 'a.txt': 'one\n' });
    await workspace.files.write('a.txt', Buffer.from('another run\n'));
    await repository.commit(await workspace.snapshot());
    await workspace.files.write('a.txt', Buffer.from('this run\n'));
    const next = await checkOut(repository, { commit: await repository.commit(await workspace.snapshot()) });

    const objects = await shell(next, 'git status --short; git cat-file --batch --batch-all-objects');
    expect(objects).toContain('this run');
    expect(objects).not.toContain('another run');
  });
});

describe('a recycled checkout', () => {
  const files = {
    '.gitignore': 'ignored\n',
    'quiet/a': 'a',
    'left/deep/a': 'left',
    'right/deep/a': 'rite',
    'right/deep/b': 'b',
  };
  const everything = `find . -path ./.git -prune -o -printf '%p %y %m %l\\n' | sort; grep -r '' --exclude-dir=.git . | sort
    git stash list; git config --get planted.key || true; ls -A ~ /tmp`;
  const inode = 'stat -c %i quiet/a';

  it.each([
    [
      'edits that hide their times',
      'cp -p left/deep/a /tmp/a; printf LEFT >left/deep/a; touch -r /tmp/a left/deep/a',
    ],
    [
      'files that git overlooks',
      'mkdir ignored empty left/.git; echo x >left/.git/config; mkfifo left/deep/pipe',
    ],
    ['modes and links', 'chmod 600 left/deep/a; chmod 700 left .; rm -r right; ln -s /etc right'],
    ['git and home', 'git config planted.key x; echo x >left/deep/a; git stash -q; echo x | tee ~/x /tmp/x'],
    ['swapped folders', 'mv left swap; mv right left; mv swap right'],
    ['a folder closed to all', 'echo x >left/x; chmod 000 left'],
  ])('keeps nothing of %s', async (_, script) => {
    const { workspace, repository, commit } = await createWorkspace(files);
    const pristine = await shell(workspace, everything);
    await shell(workspace, script);
    await workspace.close();
    expect(await shell(await checkOut(repository, { commit }), everything)).toBe(pristine);
  });

  it('reuses untouched files for another commit, but never between a fork and anything else', async () => {
    const { origin, repository, commit } = await createMirror(files);
    const forked = await checkOut(repository, { commit, fork: 'outsider/shop' });
    const forkedInode = await shell(forked, inode);
    await forked.close();
    const first = await checkOut(repository, { commit });
    const ownInode = await shell(first, `${inode}; echo x >left/x`);
    await first.close();
    expect(ownInode).not.toBe(forkedInode);

    const [next] = await repository.fetch(origin.remote, [
      origin.commit({ right: null, 'left/deep/a': 'new' }),
    ]);
    const second = await checkOut(repository, { commit: next! });
    expect(await shell(second, `${inode}; ls . left; cat left/deep/a`)).toBe(
      `${ownInode}\n.:\nleft\nquiet\n\nleft:\ndeep\nnew`,
    );
  });
});

describe('a workspace', () => {
  it('absorbs changes made elsewhere, and marks conflicts', async () => {
    const { workspace, repository, commit } = await createWorkspace({ a: lines(1, 2, 3, 4, 5), gone: 'x' });
    const child = await checkOut(repository, { commit });
    await workspace.files.write('a', Buffer.from(lines('parent', 2, 3, 4, 5)));
    await shell(child, 'sed -i s/5/child/ a; rm gone; mkdir new; echo x >new/b');
    const first = await child.snapshot();
    expect(await workspace.absorb(first)).toEqual({ conflicts: [] });
    expect(await shell(workspace, 'cat a; ls . new')).toBe(
      `${lines('parent', 2, 3, 4, 'child')}.:\na\nnew\n\nnew:\nb`,
    );

    await shell(child, 'sed -i "s/child/again/; s/1/clash/" a');
    expect(await workspace.absorb(await child.snapshot(), first)).toEqual({ conflicts: ['a'] });
    expect(diffOf(await workspace.snapshot())).toMatch(
      /<<<<<<<.*\n\+parent\n\+=======\n\+clash\n[^]*\+again/,
    );
  });

  it('works with submodules and LFS pointers', async () => {
    const pointer = lines(
      'version https://git-lfs.github.com/spec/v1',
      `oid sha256:${'0'.repeat(64)}`,
      'size 5',
    );
    const { origin, repository } = await createMirror({
      '.gitattributes': '*.png filter=lfs -text\n',
      '.gitmodules': '',
      'a.png': pointer,
    });
    origin.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},sub`);
    origin.git('commit', '-qm', 'Add a submodule');
    const [commit] = await repository.fetch(origin.remote, ['main']);
    const workspace = await checkOut(repository, { commit: commit! });

    await shell(workspace, 'touch a.png b');
    expect((await workspace.snapshot()).files.map(({ path }) => path)).toEqual(['b']);
    await expect(workspace.files.write('sub/a', Buffer.from(''))).rejects.toThrow('in a submodule');
  });

  it('reports a failed build and still runs commands', async () => {
    const { workspace } = await createWorkspace(
      { a: '' },
      { build: ['echo broken; exit 3'], env: { COLOUR: 'red' } },
    );
    expect(await workspace.ready()).toMatchObject({ status: 'failed', failure: { exitCode: 3 } });
    expect(await shell(workspace, 'echo $COLOUR')).toBe('red');
  });

  it('reads what the build made of a folder that set-up left', async () => {
    const project = { setup: ['mkdir dist; echo stale >dist/a'], build: ['echo fresh >dist/a'] };
    const { workspace } = await createWorkspace({ a: '' }, project);
    expect(String(await workspace.files.read('dist/a', 100))).toBe('fresh\n');
  });

  it('installs again without losing or adding to the change', async () => {
    const project = { setup: ['mkdir deps; echo one >deps/a'], build: ['echo x >built'] };
    const { workspace } = await createWorkspace({ a: '' }, project);
    await workspace.files.write('mine', Buffer.from('x'));
    expect((await workspace.reinstall(new AbortController().signal)).failure).toBeUndefined();
    expect(await shell(workspace, 'cat deps/a; git status --short deps')).toBe('one');
    expect((await workspace.snapshot()).files.map(({ path }) => path)).toEqual(['mine']);
  });

  it('never gives set-up, which has a network, source that an agent wrote', async () => {
    const project = { setup: ['mkdir deps; cp script deps'] };
    const { workspace, repository, commit } = await createWorkspace({ script: 'committed' }, project);
    await workspace.files.write('script', Buffer.from('agent'));
    const change = await workspace.snapshot();
    const resumed = await checkOut(repository, { commit, change, project: createProject(project) });
    expect(await shell(resumed, 'cat script; echo; cat deps/script')).toBe('agent\ncommitted');
  });

  it('can be saved and closed while set-up still runs, and is then of no use', async () => {
    const { repository, commit } = await createMirror({ a: '' });
    const workspace = await checkOut(repository, {
      commit,
      project: createProject({ build: ['touch b; sleep 600'] }),
    });
    expect((await workspace.snapshot()).files).toEqual([]);
    await workspace.close();
    await expect(workspace.ready()).rejects.toThrow('closed');
    await expect(workspace.files.write('a', Buffer.from(''))).rejects.toThrow('closed');
  });

  it('names a commit that is missing', async () => {
    const { repository } = await createMirror({ a: '' });
    await expect(checkOut(repository, { commit: '1'.repeat(40) })).rejects.toThrow(
      'is not in this repository',
    );
  });
});
