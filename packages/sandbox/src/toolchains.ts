import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { childrenOf, isProgram, contains, searchPath } from './paths.ts';
import { systemPaths } from './system-paths.ts';
import { versionManagers } from './version-managers.ts';

/** The parts of the host that commands may read. */
export interface Toolchains {
  visible: string[];
  /** Links to programs, from folders on the PATH that are not visible themselves. */
  links: { path: string; target: string }[];
  /** Folders and files inside the visible ones that must appear empty. */
  hidden: string[];
  /** The prefix of each toolchain outside the system's, whether on the PATH or not. */
  prefixes: string[];
  path: string[];
  env: Record<string, string>;
}

// In a personal folder such as ~/.local/bin, only these are shown: the rest may be scripts that hold tokens.
const PROGRAMS = `node npm npx corepack pnpm pnpx yarn bun deno python python3 pip pip3 uv uvx poetry go gofmt
  cargo rustc java javac mvn gradle ruby bundle php git make cmake rg jq just initdb postgres pg_ctl psql
  redis-server redis-cli valkey-server`.split(/\s+/);

const PREFIX_MARKERS =
  `conda-meta Cellar pyvenv.cfg include/node lib/node_modules lib/rustlib lib/ruby pkg/tool
  lib/modules bin/m2.conf bin/yarn.js bin/pydoc3 bin/initdb`.split(/\s+/);

// Never the whole prefix: etc/npmrc, pip.conf, .condarc and other projects' environments lie beside these.
const PREFIX_PARTS =
  /^(s?bin|lib(64|exec)?|include|share|ssl|conf|boot|pkg|src|api|jmods|release|VERSION|go\.env|pyvenv\.cfg|package\.json|Cellar|opt|.*-linux-gnu)$/;

export function findToolchains(env: NodeJS.ProcessEnv): Toolchains {
  const home = env.HOME ?? homedir();
  const system = systemPaths();
  const managers = versionManagers(env, home);
  const folders = [...new Set([...searchPath(env), dirname(process.execPath), '/usr/bin', '/bin'])];

  const programs = folders
    .filter((folder) => !folder.includes('/node_modules/') && !isProject(dirname(folder)))
    .flatMap((folder) => PROGRAMS.map((name) => join(folder, name)))
    .filter(isProgram)
    .map((path) => ({ path, target: realpathSync(path) }));

  const candidates = [...folders, ...programs.map(({ target }) => dirname(target))];
  const prefixes = [
    ...new Set([...candidates.flatMap((folder) => prefixOf(folder, home)), ...managers.prefixes]),
  ]
    .filter((prefix) => !contains('/usr', realpathSync(prefix)))
    .filter((prefix) => !contains(prefix, home));

  const parts = prefixes.flatMap(childrenOf).filter((path) => PREFIX_PARTS.test(basename(path)));
  const wanted = [...system.visible, ...managers.visible, ...parts, ...programs.map(({ target }) => target)];
  const visible = outermost(wanted.filter((path) => existsSync(path) && !contains(realpathSync(path), home)));
  const isVisible = (path: string): boolean => visible.some((folder) => contains(folder, path));
  const links = programs.filter(({ path }) => !isVisible(path));

  const secrets = [...prefixes, '/usr/share/maven'].map((prefix) => join(prefix, 'conf/settings.xml'));
  const hidden = [...system.hidden, ...secrets, home, env.MUSTER_HOME || join(home, '.muster')]
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter(isVisible);

  const holdsProgram = (folder: string): boolean => programs.some(({ path }) => dirname(path) === folder);
  const path = folders.filter((folder) => isVisible(folder) || holdsProgram(folder));
  const javaHome =
    env.JAVA_HOME && isVisible(join(env.JAVA_HOME, 'bin')) ? { JAVA_HOME: env.JAVA_HOME } : undefined;
  return { visible, links, hidden: outermost(hidden), prefixes, path, env: { ...managers.env, ...javaHome } };
}

/** The nearest folder above that is plainly an installed toolchain, if there is one. */
function prefixOf(folder: string, home: string): string[] {
  for (let prefix = dirname(folder); !contains(prefix, home); prefix = dirname(prefix)) {
    if (prefix === join(home, '.local') || isProject(prefix)) return [];
    const marked = PREFIX_MARKERS.some((marker) => existsSync(join(prefix, marker)));
    if (marked && isProject(dirname(prefix))) return [];
    if (marked || (dirname(prefix) === '/opt' && folder === join(prefix, 'bin'))) return [prefix];
  }
  return [];
}

/** Homebrew is a git checkout too, and so is the home of someone who tracks their dotfiles. */
function isProject(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  return (has('.git') || has('pyproject.toml')) && !['Cellar', '.cache', '.config'].some(has);
}

function outermost(paths: string[]): string[] {
  const unique = [...new Set(paths)];
  return unique.filter((path) => !unique.some((other) => path.startsWith(`${other}/`)));
}
