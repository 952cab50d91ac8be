import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createRepository, type FileMap, temporaryFolder, writeFiles } from '../../../../test/support/git.ts';
import { fromRaw, toRaw } from '../raw-path.ts';
import { Git } from './git.ts';
import { listTree, sizeTree } from './listing.ts';
import { findObject, forgetObjects, hasCommit, readObject } from './objects.ts';
import { rewriteFiles } from './rewrite-files.ts';

const FILES: FileMap = {
  'a.b': 'before the folder\n',
  'a/one two/é\n.txt': 'odd\n',
  'a/run.sh': { executable: 'true\n' },
  a0: 'after the folder\n',
  empty: '',
  link: { link: 'a.b' },
};

function open(format: string, files = FILES) {
  const directory = temporaryFolder();
  const origin = createRepository(undefined, directory, format);
  const commit = origin.commit(files);
  return { origin, commit, git: Git.at(join(directory, '.git'), process.env) };
}

describe.each(['sha1', 'sha256'])('with %s ids', (format) => {
  it('lists what git lists', async () => {
    const { origin, commit, git } = open(format);
    for (const paths of [undefined, ['a/one two', 'a0', 'a/run.sh', 'a/missing', 'a.b/below']]) {
      const entries = await listTree(git, commit, paths?.map(toRaw));
      const lines = entries.map(({ mode, sha, path }) => `${mode} blob ${sha}\t${fromRaw(path)}\0`);
      expect(lines.join('')).toBe(origin.git('ls-tree', '-r', '-z', commit, ...(paths ?? [])));
    }
    expect(await sizeTree(git, commit, ['a0', 'empty'])).toMatchObject([{ bytes: 17 }, { bytes: 0 }]);
  });

  it('rewrites files into the tree that git makes, and leaves any other change to git', async () => {
    const { origin, commit, git } = open(format);
    const rewrite = (...paths: string[]) => {
      const item = { content: Buffer.from('new\n'), executable: false };
      return rewriteFiles({ from: git, to: git }, commit, new Map(paths.map((path) => [toRaw(path), item])));
    };
    const paths = ['a/one two/é\n.txt', 'a/run.sh', 'empty'];
    const tree = await rewrite(...paths);
    expect(origin.git('show', `${tree}:a/run.sh`)).toBe('new');
    origin.commit(Object.fromEntries(paths.map((path) => [path, 'new\n'])));
    expect(tree).toBe(origin.git('rev-parse', 'HEAD^{tree}'));
    for (const path of ['added', 'a', 'a.b/below', 'link', 'new/folder'])
      expect(await rewrite(path)).toBeUndefined();
  });
});

it('answers many questions at once in order, sees later objects, and starts again once ended', async () => {
  const large = randomBytes(3_000_000);
  const { origin, commit, git } = open('sha1', { ...FILES, large });
  const names = ['large', 'empty', 'a0', 'large'].map((path) => `${commit}:${path}`);
  const [missing, smuggled, ...found] = await Promise.all([
    findObject(git, 'f'.repeat(40)),
    findObject(git, `${commit}\ninfo ${commit}`),
    ...names.map((name) => readObject(git, name)),
  ]);
  expect([missing, smuggled]).toEqual([undefined, undefined]);
  expect(found.map(({ content }) => content.length)).toEqual([large.length, 0, 17, large.length]);
  expect(found[3]!.content.equals(large)).toBe(true);

  const later = origin.commit({ later: '' });
  origin.git('gc', '--quiet');
  const asked = hasCommit(git, later);
  forgetObjects(origin.directory);
  expect([await asked, await hasCommit(git, later)]).toEqual([true, true]);
  await expect(hasCommit(Git.at(temporaryFolder(), process.env), later)).rejects.toThrow(
    'ended before it answered',
  );
});

it('fails its questions, not the program, when git dies or cannot start, and never keeps it from ending', () => {
  const { commit, git } = open('sha1');
  const dying = temporaryFolder();
  writeFiles(dying, { git: { executable: '#!/bin/sh\nexec >&-\nread question\n/bin/sleep 0.1' } });
  const program = `
    import { closeSync, openSync } from 'node:fs';
    import { Git } from '${import.meta.dirname}/git.ts';
    import { hasCommit } from '${import.meta.dirname}/objects.ts';
    const ask = (folder, env = process.env) => hasCommit(Git.at(folder, env), '${commit}').catch(String);
    console.log(await ask('${dying}', { PATH: '${dying}' }));
    const files = [];
    try { for (;;) files.push(openSync('/dev/null')); } catch {}
    console.log(await ask('${git.directory}'));
    for (const file of files) closeSync(file);
    console.log(await ask('${git.directory}'));`;
  const node = [process.execPath, '--input-type=module', '--eval', program];
  // An idle reader would end by itself only after this time.
  const printed = execFileSync('sh', ['-c', 'ulimit -n 256; exec "$@"', 'sh', ...node], { timeout: 9000 });
  expect(printed.toString()).toMatch(/ended before it answered.*\n.*EMFILE.*\ntrue\n$/);
});
