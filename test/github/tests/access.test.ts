import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { SignJWT } from 'jose';
import { expect, test } from 'vitest';
import { startGitHub } from '../index.ts';
import { setUp } from './set-up.ts';

test('only a short-lived JWT from the App’s key is accepted', async () => {
  const { github, app, where, repository } = await setUp();
  expect((await app.rest.apps.getAuthenticated()).data?.slug).toBe('muster');
  expect((await app.rest.apps.listInstallations()).data).toHaveLength(1);
  expect((await app.rest.apps.getRepoInstallation(where)).data.id).toBe(repository.installationId);

  const statusWith = async (key: ReturnType<typeof createPrivateKey>, lifetime: string) => {
    const claims = new SignJWT().setIssuer(github.env.APP_ID).setIssuedAt().setExpirationTime(lifetime);
    const jwt = await claims.setProtectedHeader({ alg: 'RS256' }).sign(key);
    return (await fetch(`${github.apiUrl}/app`, { headers: { authorization: `Bearer ${jwt}` } })).status;
  };
  const key = createPrivateKey(github.env.PRIVATE_KEY);
  expect(await statusWith(key, '9m')).toBe(200);
  expect(await statusWith(key, '11m')).toBe(401);
  expect(await statusWith(generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey, '9m')).toBe(401);
});

test('installation tokens are long, can be narrowed, and expire', async () => {
  const { github, app, client, repository, where, thread } = await setUp();
  const other = github.createRepository({ private: true, files: { 'a.txt': 'a' } });
  const installation = { installation_id: repository.installationId };
  const { createInstallationAccessToken: mint } = app.rest.apps;
  const { data } = await mint({
    ...installation,
    repositories: [where.repo],
    permissions: { issues: 'read' },
  });
  const narrow = client(data.token);

  expect(data.token.length).toBeGreaterThan(400);
  expect((await narrow.issues.get(thread)).data.pull_request).toBeDefined();
  expect((await narrow.apps.listReposAccessibleToInstallation()).data.total_count).toBe(1);
  await expect(narrow.issues.createComment({ ...thread, body: 'Hi' })).rejects.toMatchObject({ status: 403 });
  await expect(narrow.repos.get({ ...where, repo: other.name })).rejects.toMatchObject({ status: 404 });
  await expect(mint({ ...installation, permissions: { workflows: 'write' } })).rejects.toMatchObject({
    status: 422,
  });
  github.clock.advance(3_600_000);
  await expect(narrow.issues.get(thread)).rejects.toMatchObject({ status: 401 });
});

test.each(['revoke', 'expire', 'uninstall'] as const)('a token stops working on %s', async (ending) => {
  const { github, client, repository, where, received } = await setUp();
  const rest = client(github.installationToken(repository));
  await rest.repos.get(where);
  await {
    revoke: () => rest.apps.revokeInstallationAccessToken(),
    expire: () => github.expireTokens(),
    uninstall: () => repository.uninstall(),
  }[ending]();
  await expect(rest.repos.get(where)).rejects.toMatchObject({ status: 401 });
  expect(await received()).toEqual(ending === 'uninstall' ? ['installation.deleted'] : []);
});

test('people have roles, and personal tokens act with them', async () => {
  const { github, rest, client, repository, pull, where } = await setUp();
  repository.setRole('triager', 'triage');
  const permission = async (username: string) =>
    (await rest.repos.getCollaboratorPermissionLevel({ ...where, username })).data.permission;
  const people = ['admin', 'maintainer', 'outsider', 'triager'];
  expect(await Promise.all(people.map(permission))).toEqual(['admin', 'write', 'read', 'read']);
  await expect(permission('nobody')).rejects.toMatchObject({ status: 404 });

  const outsider = client(github.personalToken('outsider'));
  const edit = { ...where, comment_id: pull.comment('Mine').id, body: 'Theirs' };
  expect((await outsider.users.getAuthenticated()).data.login).toBe('outsider');
  await expect(outsider.issues.updateComment(edit)).rejects.toMatchObject({ status: 403 });
  await expect(client(github.personalToken('stranger')).repos.get(where)).rejects.toMatchObject({
    status: 404,
  });
});

test('a renamed repository answers under its old name and its id', async () => {
  const { github, octokit, rest, repository, pull, thread, received } = await setUp();
  repository.rename('store');
  await rest.issues.createComment({ ...thread, body: 'Still here' });
  expect(pull.botComment()?.body).toBe('Still here');
  expect(github.requests.map(({ status }) => status)).toContain(307);
  expect((await octokit.request(`GET /repositories/${repository.id}`)).data.full_name).toBe('acme/store');
  expect(await received()).toContain('repository.renamed');
});

test('an unknown route ends any wait and fails close()', async () => {
  const github = await startGitHub();
  await fetch(`${github.apiUrl}/repos/acme/shop/commits/main/pulls`);
  await expect(github.until(() => false)).rejects.toThrow('commits/main/pulls');
  await expect(github.close()).rejects.toThrow(
    'Unknown route: GET /api/v3/repos/acme/shop/commits/main/pulls',
  );
});
