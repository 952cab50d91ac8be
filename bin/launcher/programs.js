import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';

export const cacheFolder = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster');

export function findOnPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** The path of conda-forge's build of a program, fetched once. Undefined when it cannot be had. */
export function condaProgram(name, condaPackage) {
  const prefix = join(cacheFolder, name);
  const program = join(prefix, 'bin', name);
  if (existsSync(program)) return program;

  const micromamba = findOnPath('micromamba');
  if (!micromamba) return undefined;
  console.error(`Fetching ${condaPackage} from conda-forge into ${prefix}, once.`);

  // A conda folder cannot be moved, so it is linked into place. One that was cut short is never used.
  const fetched = `${prefix}-${process.pid}-${Date.now()}`;
  mkdirSync(cacheFolder, { recursive: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const { status } = spawnSync(
    micromamba,
    ['create', '--yes', '--quiet', '--prefix', fetched, ...channel, condaPackage],
    {
      stdio: ['ignore', process.stderr, process.stderr],
    },
  );

  if (status === 0 && !existsSync(program)) {
    rmSync(prefix, { recursive: true, force: true });
    symlinkSync(fetched, prefix);
  } else {
    rmSync(fetched, { recursive: true, force: true });
  }
  return existsSync(program) ? program : undefined;
}
