import { shellQuote } from '@muster/sandbox';
import { z } from 'zod';
import type { Tree } from '../installer.ts';
import { has, readManifest, readText } from '../manifests.ts';
import type { Manager } from './manager.ts';

const groups = z.record(z.string(), z.array(z.unknown())).default({});
const pyprojectSchema = z.object({
  'build-system': z.unknown().optional(),
  'dependency-groups': groups,
  project: z
    .object({ dependencies: z.array(z.string()).default([]), 'optional-dependencies': groups })
    .optional(),
  tool: z.object({ poetry: z.unknown().optional() }).optional(),
});
type Pyproject = z.infer<typeof pyprojectSchema>;

const TEST_GROUP = /^(dev|tests?|testing)$/;
const REQUIREMENTS =
  /^((dev[-_]|tests?[-_/])?requirements([-_](dev|tests?))?|requirements\/(base|dev|tests?))\.txt$/;

// Building the project would run its build backend, so a restricted install only makes it importable.
const LINK_PROJECT = `for site in .venv/lib/*/site-packages; do printf '%s\\n' "$PWD" "$PWD/src" >"$site/project.pth"; done`;

const shared = {
  ecosystem: 'python',
  manifests:
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry)\.(lock|toml)|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+\.txt)$/,
  lockfiles: /(^|\/)(uv|poetry)\.lock$/,
  discards: /(^|\/)__pycache__$/,
} as const;

export const uv: Manager = {
  ...shared,
  recognises: (tree) => has(tree, 'uv.lock'),
  tools: ['uv'],
  async recipe(tree, mode) {
    const pyproject = await readPyproject(tree);
    const extras = testExtras(pyproject).map((name) => ` --extra ${name}`);
    const sync = `uv sync${mode === 'update' ? '' : ' --locked'}${extras.join('')}`;
    const hasLocalPackages = /source = \{ (editable|directory|path) =/.test(await readText(tree, 'uv.lock'));
    return {
      commands: mode === 'ordinary' ? [sync] : [`${sync} --no-build --no-install-workspace`, LINK_PROJECT],
      readsSource: hasLocalPackages || Boolean(pyproject?.['build-system']),
    };
  },
  env: { UV_LINK_MODE: 'copy' },
  offlineEnv: { UV_NO_SYNC: '1', UV_OFFLINE: '1' },
};

export const poetry: Manager = {
  ...shared,
  recognises: async (tree) => has(tree, 'poetry.lock') || Boolean((await readPyproject(tree))?.tool?.poetry),
  tools: ['python3', 'poetry'],
  recipe(_tree, mode) {
    const restricted = ['poetry install --no-root --no-directory', LINK_PROJECT];
    const commands = { ordinary: ['poetry install'], restricted, update: ['poetry lock', ...restricted] }[
      mode
    ];
    return { commands: ['python3 -m venv .venv', ...commands], readsSource: true };
  },
  env: { POETRY_VIRTUALENVS_IN_PROJECT: 'true', POETRY_NO_INTERACTION: '1' },
};

export const pip: Manager = {
  ...shared,
  recognises: async (tree) => tree.files.some((path) => REQUIREMENTS.test(path)) || (await isPackage(tree)),
  tools: ['python3'],
  async recipe(tree, mode, project) {
    const { packages = [], files: ciFiles = [], extras: ciExtras = [] } = project.pip ?? {};
    const pyproject = await readPyproject(tree);
    const files = tree.files.filter((path) => REQUIREMENTS.test(path) || ciFiles.includes(path));
    const texts = await Promise.all(files.map((path) => readText(tree, path)));
    const installsItself = await isPackage(tree);
    const extras = [...new Set([...testExtras(pyproject), ...ciExtras])];
    const itself = installsItself ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : [];
    const declared = [
      ...(pyproject?.project?.dependencies ?? []),
      ...requirementsIn(pyproject?.project?.['optional-dependencies'], (name) => extras.includes(name)),
    ];

    const wanted = [
      ...files.flatMap((path) => ['-r', path]),
      ...requirementsIn(pyproject?.['dependency-groups'], (name) => TEST_GROUP.test(name)),
      ...(mode === 'ordinary' ? itself : declared),
    ];
    const install = (words: string[]): string =>
      `.venv/bin/pip install ${mode === 'ordinary' ? '' : '--only-binary :all: '}${words.map(shellQuote).join(' ')}`;
    return {
      commands: [
        'python3 -m venv .venv',
        // The project's own pins come after CI's tools and win, and a tool that cannot be had may not be needed.
        ...(packages.length > 0 ? [`${install(packages)} || true`] : []),
        ...(wanted.length > 0 ? [install(wanted)] : []),
        ...(mode === 'ordinary' ? [] : [LINK_PROJECT]),
      ],
      // An option or a path can name any file in the checkout.
      readsSource:
        installsItself ||
        files.some((path) => !shared.manifests.test(path)) ||
        texts.some((text) =>
          /^\s*(-[ercf]|--(editable|requirement|constraint|find)|\.)|file:|^[\w-]+\//m.test(text),
        ),
    };
  },
  offlineEnv: { PIP_RETRIES: '0' },
};

function readPyproject(tree: Tree): Promise<Pyproject | undefined> {
  return readManifest(tree, 'pyproject.toml', pyprojectSchema);
}

/** A pyproject.toml may hold nothing but a linter's settings. */
async function isPackage(tree: Tree): Promise<boolean> {
  return has(tree, 'setup.py') || /^\[(project|build-system)\]/m.test(await readText(tree, 'pyproject.toml'));
}

function testExtras(pyproject: Pyproject | undefined): string[] {
  return Object.keys(pyproject?.project?.['optional-dependencies'] ?? {}).filter((name) =>
    TEST_GROUP.test(name),
  );
}

function requirementsIn(
  byGroup: Record<string, unknown[]> | undefined,
  isWanted: (group: string) => boolean,
): string[] {
  return Object.entries(byGroup ?? {})
    .flatMap(([name, entries]) => (isWanted(name) ? entries : []))
    .filter((entry) => typeof entry === 'string');
}
