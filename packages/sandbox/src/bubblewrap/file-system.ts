import { hash } from 'node:crypto';
import { lstatSync, readlinkSync, statSync } from 'node:fs';
import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { copyOnce, removeFolder } from '../folders.ts';
import { contains, makeWayFor } from '../paths.ts';
import type { Enclosure } from '../sandbox.ts';
import type { Toolchains } from '../toolchains.ts';

export const HOME = '/sandbox/home';
export const USER_ID = '1000';

const SETTINGS = {
  passwd: `sandbox:x:${USER_ID}:${USER_ID}::${HOME}:/bin/bash\n`,
  group: `sandbox:x:${USER_ID}:\n`,
  hosts: '127.0.0.1 localhost sandbox\n::1 ip6-localhost\n',
  'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
};

export function rootFolder(enclosure: Enclosure): string {
  return join(enclosure.scratch, 'root');
}

/** Arguments for bubblewrap that assemble, under `rootFolder`, everything that commands will see. */
export async function fileSystemArguments(
  enclosure: Enclosure,
  toolchains: Toolchains,
  overlays: boolean,
): Promise<string[]> {
  const { directory, root, scratch } = enclosure;
  const inside = (path: string): string => join(rootFolder(enclosure), resolve(root, path));
  const own = (name: string): string => join(scratch, name);
  // A toolchain or the root may be mounted under /tmp, where an earlier session could have left a link.
  await removeFolder(own('tmp'));
  await Promise.all(
    ['root', 'tmp', 'shm', 'etc', 'layers'].map((name) => mkdir(own(name), { recursive: true })),
  );
  // Maven refuses an empty settings file, and that is the only kind of file that is hidden.
  const files = Object.entries({ ...SETTINGS, blank: '<settings/>\n' });
  await Promise.all(files.map(([name, text]) => writeFile(own(`etc/${name}`), text)));

  const mounts = [
    ['--tmpfs', inside('/')],
    ['--dir', inside('/proc')],
    ['--dir', inside('/dev')],
    ['--bind', own('tmp'), inside('/tmp')],
    ['--symlink', '../tmp', inside('/var/tmp')],
    ...Object.keys(SETTINGS).map((name) => ['--ro-bind', own(`etc/${name}`), inside(`/etc/${name}`)]),
    ...toolchains.visible.map((path) => show(path, inside(path))),
    ...toolchains.links.map(({ path, target }) => ['--symlink', target, inside(path)]),
    ...toolchains.hidden.map((path) => hide(path, inside(path), own('etc/blank'))),
    await homeMount(enclosure, inside(HOME), overlays),
    ['--bind', directory, inside(root)],
  ];

  for (const { source, path, copied } of enclosure.layers) {
    if (!(await makeWayFor(directory, path))) continue;
    const target = join(directory, path);
    if (copied || !statSync(source).isDirectory()) await copyOnce(source, target);
    else if (lstatSync(target, { throwIfNoEntry: false })?.isFile()) continue;
    else mounts.push(await layerMount(source, inside(path), scratch, overlays));
  }
  for (const { source, path } of enclosure.readOnly) {
    const target = resolve(root, path);
    if (contains(root, target) && !(await makeWayFor(directory, relative(root, target)))) continue;
    mounts.push(['--ro-bind', source, inside(target)]);
  }
  const emptied = toolchains.hidden.filter((path) => statSync(path).isDirectory() && path !== root);
  return [...mounts, ...[...emptied, '/'].map((path) => ['--remount-ro', inside(path)])].flat();
}

function show(path: string, target: string): string[] {
  const isMergedIntoUsr = dirname(path) === '/' && lstatSync(path).isSymbolicLink();
  return isMergedIntoUsr ? ['--symlink', readlinkSync(path), target] : ['--ro-bind-try', path, target];
}

function hide(path: string, target: string, blankFile: string): string[] {
  return statSync(path).isDirectory() ? ['--tmpfs', target] : ['--ro-bind', blankFile, target];
}

async function homeMount({ home, scratch }: Enclosure, target: string, overlays: boolean): Promise<string[]> {
  if (home) return layerMount(home, target, scratch, overlays);
  await mkdir(join(scratch, 'home'), { recursive: true });
  return ['--bind', join(scratch, 'home'), target];
}

/** Named after its source, so what was written over one installation never shows over the next. */
async function layerMount(
  source: string,
  target: string,
  scratch: string,
  overlays: boolean,
): Promise<string[]> {
  const name = hash('sha256', `${source}\0${target}`).slice(0, 16);
  const folder = join(scratch, 'layers', name);
  const [upper, work, copy] = [`${folder}.upper`, `${folder}.work`, `${folder}.copy`];
  if (!overlays) {
    await copyOnce(await realpath(source), copy);
    return ['--bind', copy, target];
  }
  await Promise.all([upper, work].map((path) => mkdir(path, { recursive: true })));
  return ['--overlay-src', source, '--overlay', upper, work, target];
}
