import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { MusterError } from '@muster/events';

export interface Programs {
  bwrap: string;
  nsenter: string;
  mount: string;
  bash: string;
  cat: string;
}

/** A session's network and mounts, which last as long as one idle process that commands cannot see. */
export interface Namespaces {
  /** The start of a command line that runs in them. */
  enter(): string[];
  release(): Promise<void>;
}

export const PROXY_PORT = 3128;

const BRIDGE = `
const net = require('node:net');
const { pipeline } = require('node:stream');
process.stdin.on('end', () => process.exit()).resume();
net
  .createServer((client) => pipeline(client, net.connect(process.argv[1]), client, () => {}))
  .listen(${PROXY_PORT}, '127.0.0.1', () => console.log(process.pid));`;

export async function holdNamespaces(
  programs: Programs,
  mounts: string[],
  proxySocket?: string,
): Promise<Namespaces> {
  const keeper = proxySocket
    ? [process.execPath, '-e', BRIDGE, proxySocket]
    : [programs.bash, '--norc', '-c', 'echo $$; read'];
  const isolation = ['--unshare-user', '--uid', '0', '--gid', '0', '--unshare-net', '--die-with-parent'];
  const holder = spawn(programs.bwrap, [...isolation, '--dev-bind', '/', '/', ...mounts, ...keeper], {
    env: {},
    cwd: '/',
    // Out of the terminal's process group, so Ctrl-C leaves the ending to Muster.
    detached: true,
  });
  const pid = await announcedPid(holder);
  const entry = ['--target', pid, '--user', '--net', '--mount', '--preserve-credentials'];
  const hasEnded = (): boolean => holder.exitCode !== null || holder.signalCode !== null;

  const namespaces: Namespaces = {
    enter() {
      if (hasEnded()) throw new MusterError('The sandbox was ended from outside. Start the run again.');
      return [programs.nsenter, ...entry];
    },
    async release() {
      if (hasEnded()) return;
      holder.stdin.end();
      await once(holder, 'exit');
    },
  };
  if (process.getuid?.() !== 0) return namespaces;

  // Under root, commands own the host's device files, and only a read-only mount keeps their modes safe.
  const protectDevices = [programs.mount, '--no-mtab', '-o', 'remount,bind,ro,nosuid', '/dev'];
  try {
    await promisify(execFile)(programs.nsenter, [...entry, ...protectDevices], { env: {} });
    return namespaces;
  } catch (error) {
    await namespaces.release();
    throw error;
  }
}

function announcedPid(holder: ChildProcessWithoutNullStreams): Promise<string> {
  const complaint = text(holder.stderr);
  return new Promise((resolve, reject) => {
    holder.stdout.once('data', (line: Buffer) => resolve(line.toString().trim()));
    holder.once('error', reject);
    holder.once('exit', () => {
      void complaint.then((cause) =>
        reject(new MusterError(`The sandbox could not start (${cause.trim()}).`)),
      );
    });
  });
}
