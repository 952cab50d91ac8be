import { join, posix } from 'node:path';
import type { Change } from '@muster/events';
import type { Enclosure } from '@muster/sandbox';
import type { Folder } from '../folder/folder.ts';
import { fromRaw, isWithin, type RawPath } from '../raw-path.ts';
import type { Installation } from '../setup/installer.ts';

/** What a user has installed in their own folder. */
export interface Dependencies {
  layers: Enclosure['layers'];
  /** The Python environment at the root, as commands see it. */
  virtualEnv?: string;
  /** False when the root has a manifest that these do not serve. */
  complete: boolean;
}

/** Only these are shown. Other ignored files may be credentials, or stale output. */
const INSTALLED_PATH =
  /(^|\/)(node_modules|vendor|vendor\/bundle|bower_components|[^/]+\.egg-info|\.pnp\.(cjs|loader\.mjs|data\.json)|\.yarn\/(cache|unplugged|install-state\.gz))$/;

const ECOSYSTEMS = [
  { manifest: /^package\.json$/, served: /^(node_modules|\.pnp\.cjs)$/ },
  { manifest: /^(pyproject\.toml|setup\.py|requirements.*\.txt)$/, served: 'virtualEnv' },
  // These keep their dependencies under the user's home, which commands never see.
  { manifest: /^(Cargo\.toml|go\.mod|pom\.xml)$/, served: /^vendor$/ },
] as const;

const DECLARES_DEPENDENCIES =
  /(^|\/)(package\.json|package-lock\.json|pnpm-lock\.yaml|pyproject\.toml|requirements[^/]*\.txt|[^/]+\.lock)$/;

export function findDependencies(folder: Folder, ignored: RawPath[]): Dependencies {
  // An environment may ignore its own contents, and then git lists those in its place.
  const candidates = new Set(ignored.map((path) => path.replace(/\/pyvenv\.cfg$/, '')));
  const environments = [...candidates].filter(
    // pip.conf is where pip keeps a private index's password.
    (path) => folder.stat(`${path}/pyvenv.cfg`) && !folder.stat(`${path}/pip.conf`),
  );
  const others = [...candidates].filter((path) => INSTALLED_PATH.test(path) && hasContents(folder, path));
  const paths = [...environments, ...others].map(fromRaw);
  const atRoot = environments.map(fromRaw).find((path) => posix.dirname(path) === '.');

  const names = folder.list('');
  const complete = ECOSYSTEMS.filter(({ manifest }) => names.some((name) => manifest.test(name))).every(
    ({ served }) => (served === 'virtualEnv' ? atRoot : paths.some((path) => served.test(path))),
  );
  return {
    layers: paths.map((path) => ({ source: join(folder.path, path), path })),
    virtualEnv: atRoot && join(folder.path, atRoot),
    complete: complete && paths.length > 0,
  };
}

export function suffices(own: Dependencies, change: Change | undefined): boolean {
  return own.complete && !change?.files.some(({ path }) => DECLARES_DEPENDENCIES.test(path));
}

/** Adds the user's dependencies wherever the installation has none. */
export function withDependencies<Result extends Installation>(
  installation: Result,
  own: Dependencies | undefined,
): Result {
  if (!own) return installation;
  const layers = own.layers.filter(({ path }) =>
    installation.layers.every((other) => !isWithin(path, other.path) && !isWithin(other.path, path)),
  );
  const { env } = installation;
  const python = own.virtualEnv !== undefined &&
    env.VIRTUAL_ENV === undefined && {
      VIRTUAL_ENV: own.virtualEnv,
      PATH: [join(own.virtualEnv, 'bin'), ...(env.PATH ? [env.PATH] : [])].join(':'),
    };
  return { ...installation, layers: [...layers, ...installation.layers], env: { ...env, ...python } };
}

/** A link could lead anywhere on the host, and tools leave hidden caches in a folder that holds no package. */
function hasContents(folder: Folder, path: RawPath): boolean {
  return folder.stat(path)?.isFile() === true || folder.list(path).some((name) => !name.startsWith('.'));
}
