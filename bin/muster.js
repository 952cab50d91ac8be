#!/usr/bin/env node
import module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dieWithLauncher, handOver } from './launcher/hand-over.js';
import { isClone, prepare, root } from './launcher/prepare.js';
import { cacheFolder } from './launcher/programs.js';

dieWithLauncher();
const node = prepare();

if (node === process.execPath) {
  module.enableCompileCache(join(cacheFolder, 'compiled'));
  await import(pathToFileURL(join(root, isClone ? 'apps/cli/src/main.ts' : 'dist/main.js')).href);
} else {
  handOver(node, process.argv.slice(1), { tethered: true });
}
