import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRepository, temporaryFolder } from '../../../../test/support/git.ts';
import { hostEnv } from '../../../../test/support/workspace.ts';
import { Git } from '../git/git.ts';
import { layOut } from '../git/layout.ts';
import { mergeInto } from './merge-into.ts';
import { WorkTree } from './work-tree.ts';

it('puts everything back when the disk fills part-way', async () => {
  const clone = createRepository({ a: '1', 'gone/b': { executable: '1' }, z: '1' });
  const from = clone.head();
  const to = clone.commit({ a: '2', gone: null, 'new/c': '2', z: '2' });
  clone.git('reset', '--hard', from);
  const directory = temporaryFolder();
  layOut(directory, { objectFormat: 'sha1', alternates: [join(clone.directory, '.git', 'objects')] });
  const workTree = new WorkTree(clone.directory, Git.at(directory, hostEnv));

  const put = workTree.folder.put.bind(workTree.folder);
  workTree.folder.put = (path, item) => {
    if (path !== 'z' || !('content' in item) || item.content.toString() !== '2') return put(path, item);
    put(path, { ...item, content: Buffer.alloc(0) });
    throw new Error('No space left on device');
  };

  await expect(mergeInto(workTree, { from, to, onConflict: 'stop' })).rejects.toThrow(
    'none of it was: No space',
  );
  expect(clone.git('status', '--short')).toBe('');
});
