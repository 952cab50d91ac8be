// `node bin/run.js <file.ts | tool> [arguments]`, so that any npm script works as the first command in a fresh clone.
import { join } from 'node:path';
import { isInstalling } from './launcher/dependencies.js';
import { fail, prepare, root } from './launcher/prepare.js';

// npm runs `prepare` after every install, and the launcher's own needs no bundle.
if (isInstalling) process.exit(0);

// npm builds a git URL by installing a temporary clone with the user's own flags. With `--global` that leaves a
// link to the clone, which npm then deletes, and it reports success.
const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global, npm_config_install_links } = process.env;
if (gitUrl && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  fail('npm needs one more flag to install from git globally. Run the same command with --install-links.');
}

prepare();
const [program, ...options] = process.argv.slice(2);
const command = program.endsWith('.ts')
  ? [process.execPath, program]
  : [join(root, 'node_modules/.bin', program)];
process.execve(command[0], [...command, ...options], process.env);
