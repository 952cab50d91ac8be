import { join } from 'node:path';
import { build } from 'tsdown';
import shipped from '../../tsdown.config.ts';

const FOLDER = join(import.meta.dirname, '../../node_modules/.cache/faults');

/** The suite starts some two hundred servers, and bundled as it ships, each starts in half the time. */
export default async function bundle() {
  await build({
    ...shipped,
    config: false,
    outDir: FOLDER,
    dts: false,
    plugins: [],
    hooks: {},
    outExtensions: () => ({ js: '.mjs' }),
    logLevel: 'warn',
  });
  process.env.SERVER_MAIN = join(FOLDER, 'main.mjs');
}
