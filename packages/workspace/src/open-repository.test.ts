import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { diffOf } from '@muster/events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createRepository, type FileMap, temporaryFolder } from '../../../test/support/git.ts';
import { createMirror, hostEnv } from '../../../test/support/workspace.ts';

const run = promisify(execFile);

/** A mirror, and a way to make commits that each branch from the first. */
async function branching(files: FileMap) {
  const { origin, repository, commit: base } = await createMirror(files);
  async function branch(edits: FileMap) {
    origin.git('checkout', '--quiet', '--detach', base);
    const commit = origin.commit(edits);
    await repository.fetch(origin.remote, [commit]);
    return commit;
  }
  return { origin, repository, base, branch };
}

describe('fetch', () => {
  it('gives commits in order, and needs no remote for ids that it has', async () => {
    const { origin, repository, commit } = await createMirror({ a: '1' });
    origin.git('tag', '--annotate', '--message=First', 'v1');
    const next = origin.commit({ a: '2' });
    expect(await repository.fetch(origin.remote, ['refs/heads/main', commit, 'refs/tags/v1'])).toEqual([
      next,
      commit,
      commit,
    ]);

    const offline = { url: 'file:///missing', token: () => Promise.reject(new Error('Not needed')) };
    expect(await repository.fetch(offline, [next])).toEqual([next]);
    await expect(repository.fetch(origin.remote, ['refs/heads/gone'])).rejects.toThrow(
      'Could not fetch refs/heads/gone',
    );
  });

  it('is safe when processes race for a new mirror', async () => {
    const origin = createRepository({ a: '1' });
    const commits = [origin.head(), origin.commit({ a: '2' })];
    const script = `import { openWorkspaces } from '@muster/workspace';
      const [home, url, ...wanted] = process.argv.slice(1);
      const mirror = await openWorkspaces({ home, env: process.env }).mirror('shop');
      for (let round = 0; round < 3; round++) console.log(...(await mirror.fetch({ url, token() {} }, wanted)));`;
    const args = [
      '--input-type=module',
      '-e',
      script,
      temporaryFolder(),
      origin.remote.url,
      commits[0]!,
      'main',
    ];
    const options = { cwd: import.meta.dirname, env: hostEnv };
    const results = await Promise.all([1, 2, 3].map(() => run(process.execPath, args, options)));
    for (const { stdout } of results) expect(stdout).toBe(`${commits.join(' ')}\n`.repeat(3));
  });

  it('sends the token in a header, follows no redirect with it, and stores it nowhere', async () => {
    const requests: string[] = [];
    const server = createServer((request, response) => {
      requests.push(atob(request.headers.authorization!.slice('Basic '.length)));
      response.writeHead(302, { location: '/elsewhere/info/refs' }).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const { repository, home } = await createMirror({ a: '1' });
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop.git`;

    await expect(repository.fetch({ url, token: async () => 'dummy-token' }, ['main'])).rejects.toThrow(
      '302',
    );
    expect(requests).toEqual(['x-access-token:dummy-token']);
    const search = run('grep', ['-r', '-e', 'dummy-token', '-e', btoa(requests[0]!), home]);
    await expect(search).rejects.toMatchObject({ code: 1 });
  });
});

describe('a repository', () => {
  it('reads regular files only, by literal path', async () => {
    const { repository, commit } = await createMirror({
      'd/small': 'é',
      'd/large': '12345',
      'd/link': { link: '/etc/passwd' },
      dd: '',
    });
    expect(
      await repository.readFiles(commit, ['./d', 'missing', '*', '../x', '/etc/passwd', '--help'], 4),
    ).toEqual([
      { path: 'd/large', bytes: 5 },
      { path: 'd/small', bytes: 2, content: Buffer.from('é') },
    ]);
    expect(await repository.readFiles(commit, [], 4)).toEqual([]);
    expect(await repository.listFiles(commit)).toEqual(['d/large', 'd/link', 'd/small', 'dd']);
  });

  it('commits, splits and lists the edits of a change', async () => {
    const { origin, repository, base, branch } = await branching({ a: '1\n', b: '1\n' });
    const head = await branch({ a: null, b: '2\n', c: { executable: '3\n' } });
    const change = await repository.changeBetween(base, head);
    const commit = await repository.commit(change);
    expect(await repository.commit(change)).toBe(commit);
    expect(await repository.parents(commit)).toEqual([base]);
    expect(await repository.treeEdits(base, commit)).toEqual({
      baseTree: origin.git('rev-parse', `${base}^{tree}`),
      tree: origin.git('rev-parse', `${head}^{tree}`),
      edits: [
        { path: 'a', mode: '100644', sha: null },
        { path: 'b', mode: '100644', sha: origin.git('rev-parse', `${head}:b`), content: Buffer.from('2\n') },
        { path: 'c', mode: '100755', sha: origin.git('rev-parse', `${head}:c`), content: Buffer.from('3\n') },
      ],
    });
    expect((await repository.select(change, ['a', 'c'])).files).toEqual([change.files[0], change.files[2]]);
    expect(await repository.select(change, [])).toEqual({ base, patch: '', files: [] });
  });

  it('rebases and merges three ways, or names the conflicts', async () => {
    const { repository, base, branch } = await branching({ a: '1\n2\n3\n4\n5\n' });
    const ours = await branch({ a: 'ours\n2\n3\n4\n5\n', b: 'file' });
    const moved = await branch({ a: null, renamed: '1\n2\n3\n4\ntheirs\n' });
    const clashing = await branch({ a: 'clash\n2\n3\n4\n5\n', 'b/c': 'folder' });
    const change = await repository.changeBetween(base, ours);

    const rebased = await repository.rebase(change, moved);
    expect('merged' in rebased && diffOf(rebased.merged)).toMatch(/b\/renamed\n.*\n-1\n\+ours/);
    expect(await repository.rebase(change, clashing)).toEqual({ conflicts: ['a', 'b'] });
    expect(await repository.merge(ours, clashing)).toEqual({ conflicts: ['a', 'b'] });

    const merge = await repository.merge(ours, moved);
    expect(await repository.merge(ours, moved)).toEqual(merge);
    expect('merged' in merge && (await repository.parents(merge.merged))).toEqual([ours, moved]);
    expect(await repository.mergeBase(ours, moved)).toBe(base);
  });
});
