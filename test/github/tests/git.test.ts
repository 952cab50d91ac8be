import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { gitEnvironment } from '../git/bare-repository.ts';
import { setUp } from './set-up.ts';

async function setUpClone() {
  const context = await setUp();
  const { github, repository } = context;
  const cwd = await mkdtemp(join(tmpdir(), 'muster-clone-'));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const git = async (...args: string[]) => {
    const identity = ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.com'];
    const env = { ...gitEnvironment, GIT_TERMINAL_PROMPT: '0' };
    return (await promisify(execFile)('git', [...identity, ...args], { cwd, env })).stdout.trim();
  };
  const commit = async (path: string) => {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), 'new\n');
    await git('add', path);
    await git('commit', '-m', `Add ${path}`);
  };
  const remote = (token: string) => repository.cloneUrl.replace('//', `//x-access-token:${token}@`);
  await git('clone', '--filter=blob:none', remote(github.installationToken(repository)), '.');
  return { ...context, git, commit, remote };
}

/** Commits through the git data API, as the App does. */
async function setUpApi(...options: Parameters<typeof setUp>) {
  const context = await setUp(...options);
  const { rest, where } = context;
  type Tree = NonNullable<Parameters<typeof rest.git.createTree>[0]>['tree'];
  const commit = async (parent: string, tree: Tree, author?: { name: string; email: string }) => {
    const base = await rest.git.getCommit({ ...where, commit_sha: parent });
    const { data } = await rest.git.createTree({ ...where, base_tree: base.data.tree.sha, tree });
    return (
      await rest.git.createCommit({ ...where, message: 'Fix', tree: data.sha, parents: [parent], author })
    ).data.sha;
  };
  return { ...context, commit };
}

const file = (path: string) => ({ path, mode: '100644' as const, content: 'new\n' });

test('git fetches a fork’s head and merge from the base repository, with a token', async () => {
  const { git, repository, github } = await setUpClone();
  const pull = repository.openPullRequest({ fork: true, files: { 'README.md': 'Fork\n' } });
  await git('fetch', 'origin', pull.headSha, `refs/pull/${pull.number}/merge:merged`);
  expect(await git('show', `${pull.headSha}:README.md`)).toBe('Fork');
  expect(await git('rev-parse', 'merged^2')).toBe(pull.headSha);
  expect(repository.branches()).not.toContain(pull.branch);

  repository.push({ 'README.md': 'Conflict\n' });
  expect(await git('ls-remote', 'origin', `refs/pull/${pull.number}/*`)).toBe(
    `${pull.headSha}\trefs/pull/2/head`,
  );
  await expect(git('ls-remote', repository.cloneUrl)).rejects.toThrow('could not read Username');
  github.expireTokens();
  await expect(git('fetch')).rejects.toThrow('Authentication failed');
});

test('a push moves the pull request, unless a rule or a permission forbids it', async () => {
  const { github, git, commit, remote, repository, pull, events, received } = await setUpClone();
  await git('switch', pull.branch);
  await commit('fix.js');
  await expect(git('push', remote(github.personalToken('outsider')))).rejects.toThrow('403');
  await git('push');
  expect(pull.file('fix.js')).toBe('new\n');
  expect(await received()).toEqual(['push', 'pull_request.synchronize']);
  expect(events[0]?.payload).toMatchObject({ forced: false, commits: [{ added: ['fix.js'] }] });

  repository.protect('main', { signedCommits: true });
  await expect(git('push', 'origin', 'HEAD:main')).rejects.toThrow('verified signatures');
  await expect(git('push', 'origin', 'HEAD:refs/pull/9/head')).rejects.toThrow('hidden ref');
  await commit('.github/workflows/ci.yml');
  await expect(git('push')).rejects.toThrow('without `workflows` permission');
});

test('the git data API builds real commits, branches and pull requests', async () => {
  const { rest, commit, repository, where, received } = await setUpApi();
  const bytes = Buffer.from([0, 255, 1]);
  const blob = await rest.git.createBlob({ ...where, content: bytes.toString('base64'), encoding: 'base64' });
  const sha = await commit(repository.head(), [
    file('docs/é x.md'),
    { path: 'run', mode: '100755', sha: blob.data.sha },
    { path: 'README.md', mode: '100644', sha: null },
  ]);
  const branch = 'muster/debugger/r1';
  const create = () => rest.git.createRef({ ...where, ref: `refs/heads/${branch}`, sha });
  await create();
  await expect(create()).rejects.toThrow('Reference already exists');
  expect(repository.paths(branch)).toEqual(['docs/é x.md', 'run', 'src/cart.js']);
  expect((await rest.git.getRef({ ...where, ref: `heads/${branch}` })).data.object.sha).toBe(sha);
  expect((await rest.git.listMatchingRefs({ ...where, ref: 'heads/muster/' })).data).toHaveLength(1);
  expect((await rest.git.getTree({ ...where, tree_sha: sha, recursive: '1' })).data.tree).toHaveLength(5);
  expect((await rest.git.getBlob({ ...where, file_sha: blob.data.sha })).data.content).toBe('AP8B\n');
  expect((await rest.repos.getCommit({ ...where, ref: branch })).data).toMatchObject({
    author: { login: 'muster[bot]' },
    commit: { message: 'Fix', verification: { verified: true } },
  });
  const read = (path: string) => rest.repos.getContent({ ...where, path, ref: branch });
  expect((await read('docs/é x.md')).data).toMatchObject({ content: 'bmV3Cg==\n' });
  expect((await read('docs')).data).toMatchObject([{ name: 'é x.md', type: 'file' }]);
  await expect(read('README.md')).rejects.toMatchObject({ status: 404 });

  const open = () => rest.pulls.create({ ...where, title: 'Fix', head: branch, base: 'main' });
  const { number } = (await open()).data;
  await expect(open()).rejects.toThrow('already exists');
  expect((await rest.pulls.list({ ...where, head: `acme:${branch}` })).data).toMatchObject([{ number }]);
  await rest.git.deleteRef({ ...where, ref: `heads/${branch}` });
  expect((await rest.pulls.get({ ...where, pull_number: number })).data.state).toBe('closed');
  expect(await received()).toEqual(['push', 'pull_request.opened', 'push', 'pull_request.closed']);
});

test('refs obey the force, signature and protection rules', async () => {
  const { rest, commit, repository, pull, where } = await setUpApi();
  const move = (sha: string, force = false) =>
    rest.git.updateRef({ ...where, ref: `heads/${pull.branch}`, sha, force });
  const beside = await commit(repository.head(), [file('a.js')]);
  await expect(move(beside)).rejects.toThrow('not a fast forward');
  await move(beside, true);
  expect(pull.headSha).toBe(beside);

  repository.protect(pull.branch, { signedCommits: true });
  const unsigned = await commit(beside, [file('b.js')], {
    name: 'maintainer',
    email: 'maintainer@example.com',
  });
  await expect(move(unsigned)).rejects.toThrow('verified signatures');
  await move(await commit(beside, [file('b.js')]));
  await expect(move(beside, true)).rejects.toThrow('force-push');
  repository.protect(pull.branch);
  await expect(move(await commit(pull.headSha, [file('c.js')]))).rejects.toThrow('through a pull request');

  const missing = { path: 'missing.js', mode: '100644' as const, sha: null };
  await expect(commit(beside, [missing])).rejects.toMatchObject({ status: 422 });
  await expect(commit(beside, [file('.github/workflows/ci.yml')])).rejects.toMatchObject({ status: 403 });
});

test('an App with the permission may change workflows', async () => {
  const { rest, commit, repository, where } = await setUpApi({
    permissions: { contents: 'write', workflows: 'write' },
  });
  const sha = await commit(repository.head(), [file('.github/workflows/ci.yml')]);
  await rest.git.updateRef({ ...where, ref: 'heads/main', sha });
  expect(repository.commits()).toMatchObject([{ sha, message: 'Fix' }, { message: 'Start the project' }]);
});
