import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installDependencies, isStale } from './dependencies.js';
import { condaProgram, findOnPath } from './programs.js';

// Everything under bin/ is plain JavaScript with no dependencies, because it runs before any is installed.

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A clone runs its source. The package has only the bundle. */
export const isClone = existsSync(join(root, 'apps'));

/** Provides what Muster needs, or exits. */
export function prepare() {
  if (Number.parseInt(process.versions.node) < 26)
    fail(`Muster needs Node 26 or later, and this is ${process.versions.node}.`);

  // Without bubblewrap much still works, and the sandbox says what to install when it is needed.
  if (process.platform === 'linux' && !findOnPath('bwrap')) {
    const bwrap = condaProgram('bwrap', 'bubblewrap');
    if (bwrap) process.env.PATH += delimiter + dirname(bwrap);
  }

  if (isClone && isStale(root) && !installDependencies(root)) {
    fail("Muster's dependencies did not install. Mend what npm reports above, then try again.");
  }
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
