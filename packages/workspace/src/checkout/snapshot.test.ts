import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { diffOf } from '@muster/events';
import { describe, expect, it } from 'vitest';
import { temporaryFolder } from '../../../../test/support/git.ts';
import { checkOut, createWorkspace, shell } from '../../../../test/support/workspace.ts';
import type { Workspace } from '../workspace.ts';

const changed = async (workspace: Workspace) =>
  (await workspace.snapshot()).files.map(({ status, path }) => `${status} ${path}`);

const fingerprint = `find . -name .git -prune -o \\( -type f -o -type l \\) -print0 | sort -z | while read -rd '' path; do
  printf '%q ' "$path"; if [ -L "$path" ]; then readlink "$path"; else echo $(stat -c %A "$path" | cut -c4) $(sha1sum <"$path"); fi
done`;

describe('snapshot', () => {
  it('is empty for an untouched checkout, and the same object until something changes', async () => {
    const { workspace, commit } = await createWorkspace({ 'a.txt': 'one\n' });
    expect(await workspace.snapshot()).toEqual({ base: commit, patch: '', files: [] });

    await workspace.files.write('a.txt', Buffer.from('two\n'));
    const change = await workspace.snapshot();
    expect(change.files).toEqual([
      { path: 'a.txt', status: 'modified', added: 1, removed: 1, binary: false },
    ]);
    await shell(workspace, 'cat a.txt');
    expect(await workspace.snapshot()).toBe(change);

    await shell(workspace, 'git checkout -q a.txt');
    expect(await changed(workspace)).toEqual([]);
  });

  it('follows a series of edits, to ignored files and to the rules too', async () => {
    const { workspace } = await createWorkspace({ '.gitignore': '*.log\n', a: '1', b: '1' });
    const after = async (path: string, content: string) => {
      await workspace.files.write(path, Buffer.from(content));
      return (await workspace.snapshot()).files.map((file) => file.path).join(' ');
    };
    expect([await after('a', '2'), await after('b', '2'), await after('a', '1')]).toEqual(['a', 'a b', 'b']);
    expect([await after('c.log', '1'), await after('c.log', '2')]).toEqual(['b', 'b']);
    expect(await after('.gitignore', '')).toBe('.gitignore b c.log');
  });

  it('rebuilds every byte, mode and link in another checkout', async () => {
    const { workspace, repository, commit } = await createWorkspace({
      '.gitattributes': '* text=auto eol=crlf ident\n*.txt -diff\nlatin working-tree-encoding=UTF-16\n',
      'lf.txt': 'one\n$Id$\n',
      'run.sh': 'true\n',
      'becomes-folder': 'x',
      'becomes-file/a': 'x',
      'becomes-link/a': 'x',
      link: { link: 'lf.txt' },
    });
    expect(await workspace.files.read('lf.txt', 100)).toEqual(Buffer.from('one\n$Id$\n'));
    await shell(
      workspace,
      String.raw`printf 'two  \r\nthree' >>lf.txt; head -c 3000 /dev/urandom >blob; printf 'caf\xe9\r\n' >latin
      chmod +x run.sh; : >empty; mkfifo pipe; rm -r becomes-* link; echo plain >link
      mkdir becomes-folder; echo y >becomes-folder/a; echo y >becomes-file; ln -s /etc becomes-link
      for name in $'new\nline' $'caf\xe9' '-dash' 'a "b" \c' ':(glob)*' 'é 日本' $'tab\t'; do echo odd >"./$name"; done`,
    );
    const change = await workspace.snapshot();
    const copy = await checkOut(repository, { commit, change });

    expect(await shell(copy, fingerprint)).toBe(await shell(workspace, fingerprint));
    expect(await copy.snapshot()).toEqual(change);
    expect(diffOf(change)).toContain('+two  \r\n');
    expect(change.files.filter(({ binary }) => binary).map(({ path }) => path)).toEqual(['blob']);
  });

  it('leaves out ignored files, caches and what the build left, but not later work', async () => {
    const build = [
      'mkdir -p out && echo $RANDOM >out/$RANDOM.js && echo built >version && echo x >src/gen.js',
    ];
    const files = { '.gitignore': '*.log\n', version: 'none\n', 'src/a.js': '' };
    const { workspace } = await createWorkspace(files, { build });
    await shell(
      workspace,
      `${build[0]}; echo x >a.log; mkdir src/__pycache__; echo x >src/__pycache__/a.pyc`,
    );
    expect(await changed(workspace)).toEqual([]);

    await shell(workspace, 'echo mine >version; echo x >src/b.js');
    await workspace.files.write('out/mine.js', Buffer.from('x'));
    expect(await changed(workspace)).toEqual(['added out/mine.js', 'added src/b.js', 'modified version']);
  });

  it('leaves out what a command compiled, in a folder of any name or beside the source', async () => {
    const { workspace } = await createWorkspace({ 'main.c': '' });
    await shell(
      workspace,
      'mkdir out; touch out/CMakeCache.txt out/Makefile main.o util.c; cp /bin/true main',
    );
    expect(await changed(workspace)).toEqual(['added util.c']);
  });

  it('keeps the files of repositories that the agent made', async () => {
    const { workspace } = await createWorkspace({ '.gitignore': '*.log\n', was: 'a file' });
    await shell(
      workspace,
      `rm was; for folder in one one/two was; do git init -q $folder; echo x >$folder/a; echo x >$folder/a.log; done
      git -C one/two add a; git -C one/two -c user.name=a -c user.email=a@example.com commit -qm a`,
    );
    expect(await changed(workspace)).toEqual([
      'added one/a',
      'added one/two/a',
      'deleted was',
      'added was/a',
    ]);
  });

  it('runs no hook, filter, driver or monitor that a repository or an agent planted', async () => {
    const marker = join(temporaryFolder(), 'ran');
    const { workspace, repository, origin } = await createWorkspace({
      '.gitattributes': '* filter=planted diff=planted merge=planted\n',
      '.gitmodules': '[submodule "sub"]\n\tpath = sub\n\turl = ./sub\n\tignore = none\n',
      'planted.sh': { executable: `#!/bin/sh\ntouch ${marker}\n` },
      'a.txt': 'one\n',
    });
    origin.git('update-index', '--add', '--cacheinfo', `160000,${origin.head()},sub`);
    origin.git('commit', '-qm', 'Add a submodule');
    const [commit] = await repository.fetch(origin.remote, ['main']);
    await workspace.close();

    const agent = await checkOut(repository, { commit: commit! });
    await shell(
      agent,
      `for folder in . nested sub; do (
        git init -q $folder; cd $folder; echo x >new; git add new
        git -c user.name=a -c user.email=a@example.com commit -qm a; echo '* filter=planted diff=planted' >.gitattributes
        for key in core.fsmonitor filter.planted.{clean,smudge} diff.planted.textconv diff.external merge.planted.driver; do
          git config $key 'touch ${marker}; cat'
        done
        mkdir -p .git/hooks; for hook in post-index-change post-checkout reference-transaction; do cp /workspace/planted.sh .git/hooks/$hook; done
        echo y >new
      ); done; echo two >a.txt`,
    );
    const change = await agent.snapshot();
    await agent.absorb(change);
    await agent.files.glob('**', new AbortController().signal);
    await agent.close();
    await checkOut(repository, { commit: commit!, change });

    expect(change.files.map(({ path }) => path)).toContain('nested/new');
    expect(existsSync(marker)).toBe(false);
  });

  it('does not wait on a FIFO where git expects rules', async () => {
    const { workspace } = await createWorkspace({ 'src/a': '' });
    await shell(workspace, 'mkfifo src/.gitignore; echo x >src/b');
    expect(await changed(workspace)).toEqual(['added src/b']);
  });

  it('refuses a huge change by name, and recovers once it is gone', async () => {
    const { workspace } = await createWorkspace({ 'a.txt': 'one\n' });
    await shell(workspace, 'truncate -s 5G dump.bin; echo two >a.txt');
    await expect(workspace.snapshot()).rejects.toThrow(
      /limit is 25 MB.*largest are dump\.bin \(5368\.7 MB\)/,
    );
    await shell(workspace, 'rm dump.bin');
    expect(await changed(workspace)).toEqual(['modified a.txt']);
  });
});
