import type { Tree } from '../installer.ts';
import { has } from '../manifests.ts';
import type { Manager } from './manager.ts';
import { npm, pnpm, yarn } from './node.ts';
import { pip, poetry, uv } from './python.ts';

const cargo: Manager = {
  ecosystem: 'cargo',
  recognises: (tree) => has(tree, 'Cargo.toml'),
  tools: ['cargo'],
  manifests: /(^|\/)(Cargo\.(toml|lock)|\.cargo\/config(\.toml)?)$/,
  lockfiles: /(^|\/)Cargo\.lock$/,
  placeholders: /(^|\/)(src\/(lib|main)|(src\/bin|benches|examples|tests)\/.*)\.rs$/,
  recipe: (tree, mode) => ({
    commands: [has(tree, 'Cargo.lock') && mode !== 'update' ? 'cargo fetch --locked' : 'cargo fetch'],
    readsSource: false,
  }),
  offlineEnv: { CARGO_NET_OFFLINE: 'true' },
};

const go: Manager = {
  ecosystem: 'go',
  recognises: (tree) => has(tree, 'go.mod') || has(tree, 'go.work'),
  tools: ['go'],
  manifests: /(^|\/)go\.(mod|sum|work|work\.sum)$/,
  lockfiles: /(^|\/)go\.(mod|sum|work\.sum)$/,
  recipe(tree, mode) {
    // Only the form with an argument records checksums.
    const download = mode === 'update' ? 'go mod download all' : 'go mod download';
    return { commands: has(tree, 'vendor/modules.txt') ? [] : [download], readsSource: false };
  },
};

// Surefire fetches its test provider only when it has a class to run, so ask it for a method that none has.
const FETCH_TEST_PROVIDER =
  "mvn --batch-mode --quiet --fail-never test '-Dtest=*Test*#noSuchMethod' -Dsurefire.failIfNoSpecifiedTests=false";

const maven: Manager = {
  ecosystem: 'maven',
  recognises: (tree) => has(tree, 'pom.xml'),
  tools: ['java', 'mvn'],
  manifests: /(^|\/)pom\.xml$|^\.mvn\//,
  recipe: (_tree, mode) => ({
    commands: [
      'mvn --batch-mode dependency:go-offline',
      ...(mode === 'ordinary' ? [FETCH_TEST_PROVIDER] : []),
    ],
    readsSource: true,
  }),
  offlineEnv: { MAVEN_ARGS: '--offline' },
  discards: /(^|\/)target$/,
};

export const MANAGERS: Manager[] = [pnpm, yarn, npm, uv, poetry, pip, cargo, go, maven];

export async function recognise(tree: Tree): Promise<Manager[]> {
  const found: Manager[] = [];
  for (const manager of MANAGERS) {
    const isTaken = found.some(({ ecosystem }) => ecosystem === manager.ecosystem);
    if (!isTaken && (await manager.recognises(tree))) found.push(manager);
  }
  return found;
}
