import semver from 'semver';
import { z } from 'zod';
import type { Tree } from '../installer.ts';
import { has, readManifest, readText } from '../manifests.ts';
import type { Manager, Mode } from './manager.ts';

const names = z.record(z.string(), z.string()).default({});
const packageSchema = z.object({
  packageManager: z.string().optional(),
  workspaces: z.unknown().optional(),
  bin: z.unknown().optional(),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
});
type Package = z.infer<typeof packageSchema>;

const INSTALL_SCRIPT = /^((pre|post)?(install|prepare)|prepublish|dependencies|pnpm:devPreinstall)$/;

const shared = {
  ecosystem: 'node',
  manifests:
    /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js)$|^(patches|\.yarn)\//,
  lockfiles: /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)$/,
} as const;

export const pnpm: Manager = {
  ...shared,
  recognises: (tree) => uses(tree, 'pnpm', 'pnpm-lock.yaml'),
  tools: ['node', 'npm', 'pnpm'],
  async recipe(tree, mode) {
    const lockfile = await readText(tree, 'pnpm-lock.yaml');
    const format = /^lockfileVersion: '?(\d+)/m.exec(lockfile)?.[1] ?? '';
    const fallback = { '5': '7', '6': '8', '9': '10' }[format] ?? 'latest';
    const frozen = lockfile && mode !== 'update' ? '--frozen-lockfile' : '--no-frozen-lockfile';
    return {
      bootstrap: provide('pnpm', 'pnpm', await pinnedVersion(tree, 'pnpm'), fallback),
      commands: [`pnpm install ${frozen}${scriptsFlag(mode)}`],
      readsSource: await readsSource(tree),
    };
  },
  // Left alone, pnpm keeps its store in the checkout, because the home is another mount.
  env: { npm_config_store_dir: '~/.pnpm-store', pnpm_config_store_dir: '~/.pnpm-store' },
  offlineEnv: { pnpm_config_verify_deps_before_run: 'false' },
};

export const yarn: Manager = {
  ...shared,
  recognises: (tree) => uses(tree, 'yarn', 'yarn.lock'),
  tools: ['node', 'npm', 'yarn'],
  async recipe(tree, mode) {
    const pinned = await pinnedVersion(tree, 'yarn');
    const lockfile = await readText(tree, 'yarn.lock');
    const isModern = pinned ? semver.major(pinned) > 1 : lockfile.includes('__metadata:');
    const frozen = lockfile !== '' && mode !== 'update';
    const modernFlags = `${frozen ? ' --immutable' : ' --no-immutable'}${mode === 'ordinary' ? '' : ' --mode=skip-build'}`;
    const classicFlags = `${frozen ? ' --frozen-lockfile' : ''}${scriptsFlag(mode)}`;
    // Any Yarn hands over to the release that a project has committed.
    const isCommitted = tree.files.some((path) => path.startsWith('.yarn/releases/'));
    return {
      bootstrap:
        isModern && !isCommitted
          ? provide('yarn', '@yarnpkg/cli-dist', pinned, '4')
          : provide('yarn', 'yarn', isModern ? undefined : pinned, '1'),
      commands: [`yarn install${isModern ? modernFlags : classicFlags}`],
      readsSource: await readsSource(tree),
    };
  },
};

export const npm: Manager = {
  ...shared,
  recognises: (tree) => has(tree, 'package.json'),
  tools: ['node', 'npm'],
  async recipe(tree, mode) {
    const root = await readManifest(tree, 'package.json', packageSchema);
    const needsSource = await readsSource(tree);
    const isEmpty = root && !root.workspaces && !needsSource && specifiersOf(root).length === 0;
    const isLocked = has(tree, 'package-lock.json') || has(tree, 'npm-shrinkwrap.json');
    const locked = mode === 'update' ? 'npm install' : 'npm ci';
    const install = `${isLocked ? locked : 'npm install --no-package-lock'} --no-audit --no-fund${scriptsFlag(mode)}`;
    const pinned = await pinnedVersion(tree, 'npm');
    return {
      bootstrap: pinned && provide('npm', 'npm', pinned, pinned),
      commands: isEmpty && !(isLocked && mode === 'update') ? [] : [install],
      readsSource: needsSource,
    };
  },
  offlineEnv: { npm_config_offline: 'true' },
};

async function uses(tree: Tree, name: string, lockfile: string): Promise<boolean> {
  if (!has(tree, 'package.json')) return false;
  const declared = (await readManifest(tree, 'package.json', packageSchema))?.packageManager;
  return declared ? declared.startsWith(`${name}@`) : has(tree, lockfile);
}

async function pinnedVersion(tree: Tree, name: string): Promise<string | undefined> {
  const declared = (await readManifest(tree, 'package.json', packageSchema))?.packageManager;
  return (declared?.startsWith(`${name}@`) && semver.valid(declared.slice(name.length + 1))) || undefined;
}

/** Uses the host's program if it is the pinned version, or any version when none is pinned. */
function provide(program: string, packageName: string, pinned: string | undefined, fallback: string): string {
  const test = pinned ? `= ${pinned}` : "!= ''";
  const install = `npm install --global --force --ignore-scripts=false ${packageName}@${pinned ?? fallback}`;
  return `cd; [ "$(${program} --version 2>/dev/null)" ${test} ] || ${install}`;
}

function scriptsFlag(mode: Mode): string {
  return mode === 'ordinary' ? '' : ' --ignore-scripts';
}

async function readsSource(tree: Tree): Promise<boolean> {
  const root = await readManifest(tree, 'package.json', packageSchema);
  const hasMembers = Boolean(root?.workspaces) || has(tree, 'pnpm-workspace.yaml');
  const paths = hasMembers ? tree.files.filter((path) => path.endsWith('/package.json')) : [];
  const members = await Promise.all(paths.map((path) => readManifest(tree, path, packageSchema)));

  const touchesSource = (manifest: Package): boolean =>
    Object.keys(manifest.scripts).some((name) => INSTALL_SCRIPT.test(name)) ||
    specifiersOf(manifest).some((specifier) => /^(file:|link:|portal:|\.{1,2}\/)/.test(specifier));
  return (
    tree.files.some((path) => /(^|\/)(binding\.gyp|\.pnpmfile\.[cm]js)$/.test(path)) ||
    [root, ...members].some((manifest) => manifest && touchesSource(manifest)) ||
    // A member's program is linked only if its file is there.
    members.some((manifest) => manifest?.bin)
  );
}

function specifiersOf({
  dependencies,
  devDependencies,
  optionalDependencies,
  peerDependencies,
}: Package): string[] {
  return Object.values({ ...peerDependencies, ...dependencies, ...devDependencies, ...optionalDependencies });
}
