import { posix } from 'node:path';
import type { Change } from '@muster/events';
import { checkOut } from './checkout/check-out.ts';
import { fetchCommits } from './git/fetch.ts';
import type { Git } from './git/git.ts';
import { installerTree } from './git/installer-tree.ts';
import { listTree, sizeTree, SUBMODULE_MODE } from './git/listing.ts';
import { commitTree, mergeCommits, mergeTrees } from './git/merge.ts';
import { readObject, remembered, requireCommit } from './git/objects.ts';
import * as trees from './git/trees.ts';
import { layOutMirror, type Mirror } from './mirror.ts';
import { fromRaw, toRaw } from './raw-path.ts';
import type { Merged, Repository, TreeEdit, TreeFile } from './repository.ts';

export function openRepository(mirror: Mirror): Repository {
  const { git, host } = mirror;
  return {
    fetch(remote, wanted) {
      layOutMirror(mirror);
      return fetchCommits(mirror.fetched, host.env, remote, wanted);
    },
    readFiles: (commit, paths, maxBytes) => readFiles(git, commit, paths, maxBytes),
    async listFiles(commit) {
      const entries = await listTree(git, commit);
      return entries.filter(({ mode }) => mode !== SUBMODULE_MODE).map(({ path }) => fromRaw(path));
    },
    mergeBase: (first, second) =>
      remembered(git, ['base', first, second, mirror.history.shallow ?? ''], () =>
        mergeBase(git, first, second),
      ),
    async parents(commit) {
      const line = await git.text(['rev-list', '--parents', '--max-count=1', '--end-of-options', commit]);
      return line.split(' ').slice(1);
    },
    changeBetween: (base, commit) =>
      remembered(git, ['change', base, commit], () => trees.changeBetween(git, base, commit)),
    commit: async (change) =>
      commitTree(git, await trees.treeOf(git, change), [change.base], 'Proposed change'),
    select: (change, paths) => select(git, change, new Set(paths)),
    rebase: (change, onto) => rebase(git, change, onto),
    async merge(first, second) {
      const { tree, conflicts } = await mergeCommits(git, first, second);
      if (conflicts.length > 0) return { conflicts };
      return { merged: await commitTree(git, tree, [first, second], `Merge ${second} into ${first}`) };
    },
    treeEdits: (base, commit) => treeEdits(git, base, commit),
    missingToolchain: async (commit, project) =>
      host.installer.missingToolchain(await installerTree(git, commit), project),
    checkout: (options) => checkOut(mirror, options),
  };
}

async function readFiles(git: Git, commit: string, paths: string[], maxBytes: number): Promise<TreeFile[]> {
  const wanted = paths.map((path) => toRaw(posix.normalize(path).replace(/(?<=.)\/$/, '')));
  const files = (await sizeTree(git, commit, wanted)).filter(({ mode }) => mode.startsWith('100'));
  return Promise.all(
    files.map(async ({ path, sha, bytes }) => ({
      path: fromRaw(path),
      bytes,
      ...(bytes <= maxBytes && (await contentOf(git, sha))),
    })),
  );
}

async function mergeBase(git: Git, first: string, second: string): Promise<string | undefined> {
  const { exitCode, output } = await git.attempt(['merge-base', '--end-of-options', first, second]);
  if (exitCode === 0) return output.toString().trim();
  await Promise.all([first, second].map((commit) => requireCommit(git, commit)));
  return undefined;
}

async function select(git: Git, change: Change, paths: Set<string>): Promise<Change> {
  const all = await trees.differences(git, change.base, await trees.treeOf(git, change));
  const chosen = all.filter(({ path }) => paths.has(fromRaw(path)));
  return trees.changeBetween(git, change.base, await trees.editTree(git, change.base, chosen));
}

async function rebase(git: Git, change: Change, onto: string): Promise<Merged<Change>> {
  if (onto === change.base) return { merged: change };
  const { tree, conflicts } = await mergeTrees(git, change.base, onto, await trees.treeOf(git, change));
  return conflicts.length > 0 ? { conflicts } : { merged: await trees.changeBetween(git, onto, tree) };
}

async function treeEdits(git: Git, base: string, commit: string): ReturnType<Repository['treeEdits']> {
  const found = await trees.differences(git, base, commit);
  const [before, after] = await Promise.all([
    readObject(git, `${base}^{tree}`),
    readObject(git, `${commit}^{tree}`),
  ]);
  const edits = found.map(async ({ path, mode, sha, status }): Promise<TreeEdit> => {
    const edit = { path: fromRaw(path), mode };
    if (status === 'deleted') return { ...edit, sha: null };
    return { ...edit, sha, ...(mode !== SUBMODULE_MODE && (await contentOf(git, sha))) };
  });
  return { baseTree: before.id, tree: after.id, edits: await Promise.all(edits) };
}

async function contentOf(git: Git, sha: string): Promise<{ content: Buffer }> {
  const { content } = await readObject(git, sha);
  return { content };
}
