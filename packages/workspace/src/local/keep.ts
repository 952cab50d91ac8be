import { type Change, MusterError } from '@muster/events';
import { mergeTrees, MUSTER_IDENTITY } from '../git/merge.ts';
import { treeOf } from '../git/trees.ts';
import type { Mirror } from '../mirror.ts';
import type { Clone } from './discover.ts';

/** Adds objects and one ref to the user's repository. Their files, index and HEAD stay as they are. */
export async function keep(
  { git }: Mirror,
  clone: Clone,
  change: Change,
  branch: string,
  message: string,
): Promise<void> {
  const { name = MUSTER_IDENTITY.name, email = MUSTER_IDENTITY.email } = clone.identity;
  const asUser = git.with({}, { 'user.name': name, 'user.email': email });
  const commit = (tree: string, parent: string | undefined, text: string): Promise<string> =>
    asUser.text(['commit-tree', ...(parent ? ['-p', parent] : []), `${tree}^{tree}`], {
      input: `${text.trimEnd()}\n`,
    });

  const isInClone = async (id: string): Promise<boolean> =>
    (await clone.git.attempt(['cat-file', '-e', id])).exitCode === 0;

  let tree = await treeOf(git, change);
  let head: string | undefined = change.base;
  let parent = change.base;
  if (!(await isInClone(change.base))) {
    head = (await git.text(['rev-list', '--parents', '--max-count=1', change.base])).split(' ')[1];
    const alone = head && (await mergeTrees(git, change.base, head, tree));
    if (head && alone && alone.conflicts.length === 0) [tree, parent] = [alone.tree, head];
    else parent = await commit(change.base, head, 'Uncommitted work that the next commit builds on');
  }

  const existing = await clone.git.attempt([
    'rev-parse',
    '--quiet',
    '--verify',
    `refs/heads/${branch}^{tree}`,
  ]);
  if (existing.output.toString().trim() === tree) return;
  if (existing.exitCode === 0)
    throw new MusterError(`The branch ${branch} already exists. Rename or delete it first.`);

  const tip = await commit(tree, parent, message);
  const shared = head && (await isInClone(head)) ? `^${head}\n` : '';
  const pack = await git.run(['pack-objects', '--quiet', '--revs', '--stdout'], {
    input: `${tip}\n${shared}`,
  });
  await clone.git.run(['unpack-objects', '-q'], { input: pack });
  await clone.git.run(['branch', '--no-track', '--', branch, tip]);
}
