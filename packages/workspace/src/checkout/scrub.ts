import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { find } from '../folder/find.ts';
import type { Git } from '../git/git.ts';
import { SUBMODULE_MODE } from '../git/listing.ts';
import { ancestorsOf, bytesOf, type RawPath, splitRecords, toRaw } from '../raw-path.ts';

interface Scrub {
  /** Has the checkout's index. */
  git: Git;
  used: string;
  clean: string;
  /** A file as old as the moment when the checkout was handed over. */
  stamp: string;
}

/**
 * Moves all that a run never touched to a new folder, for git to fill the gaps. It goes by the time of last
 * status change, which no command can set back, and which even a new mode or attribute moves.
 * False when the result holds anything that the index does not, as after folders were swapped.
 */
export async function scrub({ git, used, clean, stamp }: Scrub): Promise<boolean> {
  const [entries, changed] = await Promise.all([
    git.run(['ls-files', '-z', '--stage']),
    find(used, ['-cnewer', stamp]),
  ]);
  const known = new Set<RawPath>();
  for (const record of splitRecords(entries)) {
    const path = record.slice(record.indexOf('\t') + 1);
    addWithAncestors(known, path);
    if (record.startsWith(SUBMODULE_MODE)) changed.push(path);
  }
  const touched = new Set<RawPath>();
  for (const path of changed) addWithAncestors(touched, path);

  const at = (root: string, path: RawPath): Buffer => bytesOf(`${toRaw(root)}/${path}`);
  const rescue = (prefix: RawPath): void => {
    mkdirSync(at(clean, prefix));
    for (const entry of readdirSync(at(used, prefix), { withFileTypes: true, encoding: 'buffer' })) {
      const path = prefix + entry.name.toString('latin1');
      if (!known.has(path) || !entry.isDirectory()) continue;
      if (touched.has(path)) rescue(`${path}/`);
      else renameSync(at(used, path), at(clean, path));
    }
  };
  rescue('');
  return (await find(clean, [])).every((path) => known.has(path));
}

function addWithAncestors(paths: Set<RawPath>, path: RawPath): void {
  paths.add(path);
  if (paths.has(path.slice(0, path.lastIndexOf('/') + 1).slice(0, -1))) return;
  for (const ancestor of ancestorsOf(path)) paths.add(ancestor);
}
