import { join } from 'node:path';
import { build } from 'tsdown';
import shipped from '../../tsdown.config.ts';

const FOLDER = join(import.meta.dirname, '../../node_modules/.cache/faults');

/** The suite starts some two hundred servers, and from a bundle each starts in half the time. */
export default async function bundle() {
  await build({
    ...shipped,
    config: false,
    entry: { main: 'apps/cli/src/main.ts' },
    outDir: FOLDER,
    fixedExtension: true,
    dts: false,
    plugins: [],
    hooks: {},
    checks: { eval: false },
    logLevel: 'warn',
  });
  process.env.SERVER_MAIN = join(FOLDER, 'main.mjs');
}
