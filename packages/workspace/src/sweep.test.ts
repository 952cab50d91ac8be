import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRepository, temporaryFolder } from '../../../test/support/git.ts';
import { checkOut, createMirror, createWorkspaces } from '../../../test/support/workspace.ts';

const mirrorsIn = (home: string) => readdirSync(join(home, 'mirrors'));

it('sweeps a mirror only once it is old and no workspace is open', async () => {
  const { workspaces, repository, commit, home } = await createMirror({ a: '1' });
  const workspace = await checkOut(repository, { commit, runsCommands: false });
  await workspaces.sweep(0);
  await workspace.close();
  await workspaces.sweep(60_000);
  expect(await repository.listFiles(commit)).toEqual(['a']);

  await workspaces.sweep(0);
  expect(mirrorsIn(home)).toEqual([]);
});

it('keeps the uncommitted work under a local change for as long as the clone exists', async () => {
  const clone = createRepository({ a: '1' });
  clone.write({ draft: 'x' });
  const home = temporaryFolder();
  const workspaces = createWorkspaces(home);
  const local = await workspaces.local(clone.directory);
  await workspaces.sweep(0);
  expect(await local.repository.listFiles(local.commit)).toEqual(['a', 'draft']);

  rmSync(clone.directory, { recursive: true });
  await workspaces.sweep(0);
  expect(mirrorsIn(home)).toEqual([]);
});

it('forgets one repository, whose handle can then fetch afresh', async () => {
  const { workspaces, repository, origin, commit, home } = await createMirror({ a: '1' });
  await workspaces.mirror('other');
  await workspaces.forget('test');
  await workspaces.forget('never-seen');
  expect(mirrorsIn(home)).toHaveLength(1);

  await repository.fetch(origin.remote, [commit]);
  expect(await repository.listFiles(commit)).toEqual(['a']);
});
