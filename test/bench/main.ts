// npm run bench [section...]: installs Muster's package and its peers in a temporary folder, and measures them there.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '@muster/sandbox';

const PEERS = ['@anthropic-ai/claude-code@2.1', '@earendil-works/pi-coding-agent@1.12'];
const WITH_LOOPBACK_ALONE = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'));
try {
  run('npm', ['pack', '--silent', '--pack-destination', folder]);
  const tarball = join(folder, readdirSync(folder)[0]!);
  run('npm', ['install', '--silent', '--prefix', folder, tarball, ...PEERS]);
  const measure = [process.execPath, join(import.meta.dirname, 'measure.ts'), folder];
  run('unshare', [...WITH_LOOPBACK_ALONE, ...measure, ...process.argv.slice(2)]);
} finally {
  await removeFolder(folder);
}

function run(program: string, args: string[]) {
  execFileSync(program, args, { stdio: 'inherit' });
}
