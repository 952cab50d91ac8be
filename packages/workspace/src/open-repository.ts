import { posix } from 'node:path';
import type { Change } from '@muster/events';
import { checkOut } from './checkout/check-out.ts';
import { fetchCommits } from './git/fetch.ts';
import type { Git } from './git/git.ts';
import { installerTree } from './git/installer-tree.ts';
import { commitTree, mergeCommits, mergeTrees } from './git/merge.ts';
import * as trees from './git/trees.ts';
import { layOutMirror, type Mirror } from './mirror.ts';
import { fromRaw } from './raw-path.ts';
import type { Merged, Repository, TreeEdit, TreeFile } from './repository.ts';

export function openRepository(mirror: Mirror): Repository {
  const { git, host } = mirror;
  return {
    fetch(remote, wanted) {
      // A sweep may have removed the mirror since it was opened.
      layOutMirror(mirror);
      return fetchCommits(mirror.fetched, host.env, remote, wanted);
    },
    readFiles: (commit, paths, maxBytes) => readFiles(git, commit, paths, maxBytes),
    async listFiles(commit) {
      const entries = await trees.listTree(git, commit);
      return entries.filter(({ mode }) => mode !== trees.submoduleMode).map(({ path }) => fromRaw(path));
    },
    async mergeBase(first, second) {
      const { exitCode, output } = await git.attempt(['merge-base', '--end-of-options', first, second]);
      if (exitCode === 0) return output.toString().trim();
      await Promise.all([first, second].map((commit) => trees.requireCommit(git, commit)));
      return undefined;
    },
    async parents(commit) {
      const line = await git.text(['rev-list', '--parents', '--max-count=1', '--end-of-options', commit]);
      return line.split(' ').slice(1);
    },
    changeBetween: (base, commit) => trees.changeBetween(git, base, commit),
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
  // Paths come from logs and reports, and git fails on one that is outside the repository.
  const inside = paths
    .map((path) => posix.normalize(path))
    .filter((path) => !/^(\/|\.\.(\/|$))|\0/.test(path));
  if (inside.length === 0) return [];
  const files = (await trees.sizeTree(git, commit, inside)).filter(({ mode }) => mode.startsWith('100'));
  const blobs = await trees.readBlobs(
    git,
    files.filter(({ bytes }) => bytes <= maxBytes).map(({ sha }) => sha),
  );
  return files.map(({ path, sha, bytes }) => ({ path: fromRaw(path), bytes, ...contentOf(blobs, sha) }));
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
  const [baseTree = '', tree = ''] = (
    await git.text(['rev-parse', `${base}^{tree}`, `${commit}^{tree}`])
  ).split('\n');
  const written = found.filter(({ status, mode }) => status !== 'deleted' && mode !== trees.submoduleMode);
  const blobs = await trees.readBlobs(
    git,
    written.map(({ sha }) => sha),
  );
  const edits = found.map(({ path, mode, sha, status }): TreeEdit => {
    const edit = { path: fromRaw(path), mode };
    return status === 'deleted' ? { ...edit, sha: null } : { ...edit, sha, ...contentOf(blobs, sha) };
  });
  return { baseTree, tree, edits };
}

function contentOf(blobs: Map<string, Buffer>, sha: string): { content?: Buffer } {
  return blobs.has(sha) ? { content: blobs.get(sha) } : {};
}
