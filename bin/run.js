// For the npm scripts: `node bin/run.js <file.ts | tool> [arguments]`, on a Node that is new enough.
import { delimiter, dirname, join } from 'node:path';
import { isInstalling } from './launcher/dependencies.js';
import { handOver } from './launcher/hand-over.js';
import { fail, prepare, root } from './launcher/prepare.js';

// npm runs `prepare` after every install, and the launcher's own needs no bundle.
if (isInstalling) process.exit(0);

// npm builds a git URL by installing a temporary clone with the user's own flags. With `--global` that leaves a
// link to the clone, which npm then deletes, and it reports success.
const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global, npm_config_install_links } = process.env;
if (gitUrl && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  fail('npm needs one more flag to install from git globally. Run the same command with --install-links.');
}

const node = prepare();
const [program, ...options] = process.argv.slice(2);

if (program.endsWith('.ts')) {
  handOver(node, [program, ...options]);
} else {
  // Tools look for `node` on PATH, so only they get ours ahead of the user's.
  process.env.PATH = [dirname(node), join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  handOver(program, options);
}
