#!/usr/bin/env node
import module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isClone, prepare, root } from './launcher/prepare.js';
import { cacheFolder } from './launcher/programs.js';

prepare();
module.enableCompileCache(join(cacheFolder, 'compiled'));
await import(pathToFileURL(join(root, isClone ? 'apps/cli/src/main.ts' : 'dist/main.js')).href);
