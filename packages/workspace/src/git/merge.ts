import { MusterError } from '@muster/events';
import { fromRaw, splitRecords } from '../raw-path.ts';
import type { Git } from './git.ts';
import { remembered } from './objects.ts';

export interface MergedTree {
  /** Holds conflict markers when there are conflicts. */
  tree: string;
  conflicts: string[];
}

export const MUSTER_IDENTITY = { name: 'Muster', email: 'muster@localhost' };

/** With the author and the time fixed, a commit's id depends on its contents alone. */
const FIXED_IDENTITY = {
  GIT_AUTHOR_NAME: MUSTER_IDENTITY.name,
  GIT_AUTHOR_EMAIL: MUSTER_IDENTITY.email,
  GIT_AUTHOR_DATE: '2000-01-01T00:00:00Z',
  GIT_COMMITTER_NAME: MUSTER_IDENTITY.name,
  GIT_COMMITTER_EMAIL: MUSTER_IDENTITY.email,
  GIT_COMMITTER_DATE: '2000-01-01T00:00:00Z',
};

export async function commitTree(
  git: Git,
  tree: string,
  parents: string[],
  message: string,
): Promise<string> {
  const args = ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), `${tree}^{tree}`];
  return remembered(git, [...args, message], () =>
    git.with(FIXED_IDENTITY).text(args, { input: `${message}\n` }),
  );
}

export async function mergeCommits(git: Git, ours: string, theirs: string): Promise<MergedTree> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', '--end-of-options'];
  const { exitCode, output, errors } = await git.attempt([...args, ours, theirs]);
  const [tree, ...paths] = splitRecords(output);
  if (tree === undefined) throw new MusterError(`Git cannot merge ${ours} and ${theirs}: ${errors}`);

  // Where a file meets a folder, git names the place that it moved the file to.
  const conflicts = paths.map((path) => fromRaw(path).replace(`~${ours}`, '').replace(`~${theirs}`, ''));
  // Some clashes between renamed folders belong to no one file.
  if (exitCode !== 0 && conflicts.length === 0) conflicts.push('.');
  return { tree, conflicts: [...new Set(conflicts)] };
}

/** Git 2.39 cannot be told which base to use, so the three trees get a small history of their own. */
export async function mergeTrees(git: Git, base: string, ours: string, theirs: string): Promise<MergedTree> {
  const root = await commitTree(git, base, [], 'Base');
  const [first, second] = await Promise.all([
    commitTree(git, ours, [root], 'Ours'),
    commitTree(git, theirs, [root], 'Theirs'),
  ]);
  return mergeCommits(git, first, second);
}
