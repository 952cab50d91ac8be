import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const OWN_DATA = [
  '.gitignore',
  'muster.db*',
  'server.lock',
  'mirrors/',
  'passed/',
  'plain.git/',
  'runs/',
  'setup/',
];

/** The home may lie inside a checkout, and its data must then become part of no change and no commit. */
export async function hideFromGit(home: string): Promise<void> {
  const patterns = OWN_DATA.map((name) => `/${name}\n`).join('');
  // One that is there already is left as it is.
  await writeFile(join(home, '.gitignore'), patterns, { flag: 'wx' }).catch(() => undefined);
}
