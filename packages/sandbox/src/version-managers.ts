import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { childrenOf } from './paths.ts';

interface VersionManager {
  variable: string;
  /** Under the home folder, when the variable is not set. */
  folder: string;
  /** The folder with one prefix a version. */
  versions?: string;
  /** What its shims need. Commands get the variable only when there is something here. */
  machinery?: string[];
}

const SHIMS = ['bin', 'libexec', 'shims', 'plugins', 'version'];

const MANAGERS: VersionManager[] = [
  { variable: 'NVM_DIR', folder: '.nvm', versions: 'versions/node' },
  { variable: 'PYENV_ROOT', folder: '.pyenv', versions: 'versions', machinery: [...SHIMS, 'pyenv.d'] },
  { variable: 'RBENV_ROOT', folder: '.rbenv', versions: 'versions', machinery: [...SHIMS, 'rbenv.d'] },
  {
    variable: 'RUSTUP_HOME',
    folder: '.rustup',
    versions: 'toolchains',
    machinery: ['toolchains', 'update-hashes', 'downloads', 'tmp', 'settings.toml'],
  },
  { variable: 'UV_PYTHON_INSTALL_DIR', folder: '.local/share/uv/python', versions: '.', machinery: [] },
];

export function versionManagers(
  hostEnv: NodeJS.ProcessEnv,
  home: string,
): { visible: string[]; prefixes: string[]; env: Record<string, string> } {
  // Cargo's own home stays the sandbox's: the host's holds its registry tokens.
  const visible = [join(hostEnv.CARGO_HOME ?? join(home, '.cargo'), 'bin')];
  const prefixes: string[] = [];
  const env: Record<string, string> = {};

  for (const { variable, folder, versions, machinery } of MANAGERS) {
    const root = hostEnv[variable] ?? join(home, folder);
    if (!existsSync(root)) continue;
    if (versions) prefixes.push(...childrenOf(join(root, versions)).filter(isBaseInstallation));
    if (!machinery) continue;
    visible.push(...machinery.map((part) => join(root, part)));
    env[variable] = root;
  }
  return { visible, prefixes, env };
}

/** pyenv lists other projects' virtual environments among its versions. */
function isBaseInstallation(prefix: string): boolean {
  return existsSync(join(prefix, 'bin')) && !existsSync(join(prefix, 'pyvenv.cfg'));
}
