import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installDependencies, isStale } from './dependencies.js';
import { condaProgram, findOnPath } from './programs.js';

// Everything under bin/ is plain JavaScript with no dependencies, because it runs first, on whatever Node there is.

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A clone runs its source. The package has only the bundle. */
export const isClone = existsSync(join(root, 'apps'));

/** Provides what Muster needs, and returns the Node to run it on. Exits when it cannot. */
export function prepare() {
  const node = isSupported(process.versions.node) ? process.execPath : condaProgram('node', 'nodejs=24');
  if (!node) {
    fail(
      `Muster needs Node 22.20 or 24 and later, and this is ${process.version}. Install Node 24, or micromamba for Muster to fetch it with.`,
    );
  }

  // Without bubblewrap much still works, and the sandbox says what to install when it is needed.
  if (process.platform === 'linux' && !findOnPath('bwrap')) {
    const bwrap = condaProgram('bwrap', 'bubblewrap');
    if (bwrap) process.env.PATH += delimiter + dirname(bwrap);
  }

  if (isClone && isStale(root) && !installDependencies(root, node)) {
    fail("Muster's dependencies did not install. Mend what npm reports above, then try again.");
  }
  return node;
}

function isSupported(version) {
  const [major, minor] = version.split('.').map(Number);
  return major >= 24 || (major === 22 && minor >= 20);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
