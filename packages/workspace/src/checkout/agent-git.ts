import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../git/git.ts';
import { copyIndex, layOut } from '../git/layout.ts';
import { MUSTER_IDENTITY } from '../git/merge.ts';
import type { Mirror } from '../mirror.ts';
import type { WorkTree } from './work-tree.ts';

const AGENT_CONFIG = {
  'user.name': MUSTER_IDENTITY.name,
  'user.email': MUSTER_IDENTITY.email,
  'gc.auto': '0',
  // Files have another owner in the sandbox, which would make git read them all again.
  'core.checkStat': 'minimal',
  'core.trustCtime': 'false',
};

/**
 * A throw-away `.git` for the agent's own commands. It borrows the repository's history but not the objects
 * that Muster made, which hold other runs' work. Once a command has run, the host never reads it.
 */
export async function giveAgentGit(mirror: Mirror, workTree: WorkTree, commit: string): Promise<void> {
  const directory = join(workTree.folder.path, '.git');
  const alternates = mirror.borrowed.map(({ source }) => source);
  layOut(directory, { ...mirror.history, alternates, head: commit, config: AGENT_CONFIG });
  copyIndex(workTree.indexFile, join(directory, 'index'));

  // Muster never packs the objects that it makes.
  if (!existsSync(join(mirror.git.directory, 'objects', commit.slice(0, 2), commit.slice(2)))) return;
  const agent = Git.at(directory, mirror.host.env);
  const recent = await mirror.git.run(['rev-list', '--max-count=100', commit]);
  const answers = await agent.text(['cat-file', '--batch-check=^%(objectname)'], { input: recent });
  const borrowed = answers.split('\n').filter((answer) => answer.startsWith('^'));
  const pack = ['pack-objects', '--quiet', '--revs', '--local', join(directory, 'objects', 'pack', 'pack')];
  await mirror.git.run(pack, { input: `${[commit, ...borrowed].join('\n')}\n` });
}
