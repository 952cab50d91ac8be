import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const isInstalling = process.env.MUSTER_INSTALLING === '1';

/** Compares the lockfile with npm's own record of what it installed. */
export function isStale(root) {
  const record = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return true;

  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).some(([path, wanted]) => {
    if (!path.includes('node_modules/')) return false;
    return path in installed ? installed[path].version !== wanted.version : isNeededHere(wanted);
  });
}

export function installDependencies(root) {
  console.error("Installing Muster's dependencies.");
  // The flags outrank what an outer `npm install --global` or NODE_ENV=production would pass down.
  const flags = [
    '--no-save',
    '--global=false',
    '--location=project',
    '--dry-run=false',
    '--include=dev',
    '--include=optional',
  ];
  const { status } = spawnSync('npm', ['install', ...flags, '--prefix', root, '--no-audit', '--no-fund'], {
    cwd: root,
    env: { ...process.env, MUSTER_INSTALLING: '1' },
    stdio: ['ignore', process.stderr, process.stderr],
  });
  return status === 0;
}

function packagesIn(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}

/** Tools ship their binaries as optional packages, which npm leaves out without a word when one fails to download. */
function isNeededHere({ optional, os, cpu, libc }) {
  if (!optional) return true;
  if (!os?.includes(process.platform) || !cpu?.includes(process.arch)) return false;
  return libc?.includes(existsSync('/etc/alpine-release') ? 'musl' : 'glibc') ?? true;
}
