import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { MAX_AGENT_FILE_BYTES, readAgentFolder } from './index.ts';

it('reads sub-folders, and survives loops, dangling links and large files', async () => {
  const project = await mkdtemp(join(tmpdir(), 'muster-agents-'));
  onTestFinished(() => rm(project, { recursive: true }));
  const folder = join(project, 'agents');
  await mkdir(join(folder, 'team'), { recursive: true });
  await writeFile(join(project, 'page.md'), 'page');
  await writeFile(join(project, 'key'), 'private');
  await writeFile(join(folder, 'team/a.md'), 'a');
  await writeFile(join(folder, 'large.md'), Buffer.alloc(MAX_AGENT_FILE_BYTES + 1));
  const links = {
    up: '..',
    'team/back': '..',
    self: 'self',
    'gone.md': 'none',
    'key.md': '../key',
    'linked.md': '../page.md',
  };
  for (const [path, target] of Object.entries(links)) await symlink(target, join(folder, path));

  const files = await readAgentFolder(folder);

  expect(files.map(({ path, content }) => [relative(folder, path), content?.toString()])).toEqual([
    ['gone.md', undefined],
    ['key.md', undefined],
    ['large.md', undefined],
    ['linked.md', 'page'],
    ['team/a.md', 'a'],
  ]);
  expect(await readAgentFolder(join(project, 'missing'))).toEqual([]);
});
