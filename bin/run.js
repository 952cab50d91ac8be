// For the npm scripts: `node bin/run.js <file.ts | tool> [arguments]`, on a Node that is new enough.
import { delimiter, dirname, join } from 'node:path';
import { isInstalling } from './launcher/dependencies.js';
import { handOver } from './launcher/hand-over.js';
import { prepare, root } from './launcher/prepare.js';

// npm runs `prepare` after every install, and the launcher's own needs no bundle.
if (isInstalling) process.exit(0);

const node = prepare();
const [program, ...options] = process.argv.slice(2);

if (program.endsWith('.ts')) {
  handOver(node, [program, ...options]);
} else {
  // Tools look for `node` on PATH, so only they get ours ahead of the user's.
  process.env.PATH = [dirname(node), join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  handOver(program, options);
}
