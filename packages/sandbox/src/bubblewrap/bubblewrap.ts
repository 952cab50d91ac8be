import { execFile, spawn } from 'node:child_process';
import { mkdir, readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MusterError } from '@muster/events';
import { commandEnvironment } from '../environment.ts';
import { checkProcesses } from '../limits.ts';
import { findProgram, searchPath } from '../paths.ts';
import type { Enclosure, Limits, Sandbox } from '../sandbox.ts';
import { createSession, READ_SCRIPT } from '../session.ts';
import { killQuietly, type Launched, RELAY_OUTPUT } from '../supervise.ts';
import { findToolchains, type Toolchains } from '../toolchains.ts';
import { fileSystemArguments, HOME, rootFolder, USER_ID } from './file-system.ts';
import { holdNamespaces, type Namespaces, PROXY_PORT, type Programs } from './namespaces.ts';

interface Host {
  programs: Programs;
  toolchains: Toolchains;
  /** Older versions of bubblewrap lack some flags. */
  supports(flag: string): boolean;
}

/**
 * Two levels of bubblewrap. The outer one holds a session's loopback and mounts. Each command runs in an inner
 * one, with only those mounts, no privilege, and a process namespace that dies with it.
 */
export function bubblewrapSandbox(env: NodeJS.ProcessEnv, limits: Limits): Sandbox {
  let inspected: Host | undefined;

  return {
    async open(given) {
      const host = (inspected ??= await inspectHost(env));
      await mkdir(given.scratch, { recursive: true, mode: 0o700 });
      const enclosure = { ...given, scratch: await realpath(given.scratch) };
      const namespaces = await assemble(host, enclosure);
      const confine = confinementArguments(host, enclosure);
      return createSession(enclosure, limits, {
        root: enclosure.root,
        // Holds a fork bomb back until the next check. It counts threads, hence the slack, and root ignores it.
        prepare: async (script) => `ulimit -u ${limits.processes * 16} 2>/dev/null; ${script}`,
        launch: () => launch(host.programs, [...namespaces.enter(), ...confine], limits),
        release: () => namespaces.release(),
      });
    },
  };
}

async function inspectHost(env: NodeJS.ProcessEnv): Promise<Host> {
  const find = (name: string, source: string, fallback = ['/usr/bin', '/bin']): string => {
    const path = findProgram(name, [...searchPath(env), ...fallback]);
    if (!path) throw new MusterError(`${name} is not on the PATH. Install the ${source} package.`);
    return path;
  };
  const programs = {
    bwrap: find('bwrap', 'bubblewrap', []),
    nsenter: find('nsenter', 'util-linux'),
    mount: find('mount', 'mount'),
    bash: find('bash', 'bash'),
    cat: find('cat', 'coreutils'),
  };
  const { stdout: help } = await promisify(execFile)(programs.bwrap, ['--help'], { env: {} });
  return { programs, toolchains: findToolchains(env), supports: (flag) => help.includes(`${flag} `) };
}

async function assemble(host: Host, enclosure: Enclosure): Promise<Namespaces> {
  const hold = async (overlays: boolean): Promise<Namespaces> => {
    const mounts = await fileSystemArguments(enclosure, host.toolchains, overlays);
    return holdNamespaces(host.programs, mounts, enclosure.proxySocket);
  };
  // Whether an overlay mounts depends on the kernel and on the file systems under it, so only trying tells.
  return host.supports('--overlay') ? hold(true).catch(() => hold(false)) : hold(false);
}

function confinementArguments(host: Host, enclosure: Enclosure): string[] {
  const proxyPort = enclosure.proxySocket ? PROXY_PORT : undefined;
  const env = commandEnvironment(enclosure, host.toolchains, {
    root: enclosure.root,
    home: HOME,
    temporary: '/tmp',
    proxyPort,
  });
  return [
    [host.programs.bwrap, '--unshare-all', '--share-net', '--unshare-user'],
    host.supports('--disable-userns') ? ['--disable-userns'] : [],
    ['--uid', USER_ID, '--gid', USER_ID, '--cap-drop', 'ALL', '--hostname', 'sandbox'],
    ['--die-with-parent', '--new-session', '--info-fd', '3'],
    ['--bind', rootFolder(enclosure), '/', '--proc', '/proc', '--remount-ro', '/proc', '--dev', '/dev'],
    // Shared memory goes to disk, where it is counted. /dev would otherwise be memory that no limit sees.
    ['--bind', join(enclosure.scratch, 'shm'), '/dev/shm', '--remount-ro', '/dev'],
    ['--chdir', enclosure.root, '--clearenv'],
    Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
    ['/bin/bash', ...READ_SCRIPT],
  ].flat();
}

function launch(programs: Programs, commandLine: string[], limits: Limits): Launched {
  const prelude = [
    `ulimit -c 0 -f ${Math.ceil(limits.diskBytes / 1024)}`,
    // Should the host run short of memory between two checks, the kernel kills the command and not Muster.
    'echo 1000 >/proc/self/oom_score_adj',
    // Whatever started Muster may have left it open files, which every child would inherit.
    'for path in /proc/self/fd/*; do fd=${path##*/}; ((fd > 3)) && exec {fd}>&-; done',
    RELAY_OUTPUT,
  ].join('; ');
  const child = spawn(programs.bash, ['--norc', '-c', prelude, programs.cat, ...commandLine], {
    env: {},
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });

  let info = '';
  child.stdio[3]?.on('data', (chunk: Buffer) => (info += chunk.toString()));
  const firstProcess = (): number | undefined => Number(/"child-pid": (\d+)/.exec(info)?.[1]) || undefined;
  // For a moment after it starts, the first process has left the group and is not yet tied to its parent.
  child.once('exit', (_code, signal) => signal && setImmediate(() => killQuietly(firstProcess())));

  const check = async (): Promise<string | undefined> => {
    const pid = firstProcess();
    if (!pid) return undefined;
    // Until bubblewrap has changed root, this is still the host's /proc, whose first process is another.
    const procFolder = `/proc/${pid}/root/proc`;
    const [own, first] = await Promise.all([`/proc/${pid}`, `${procFolder}/1`].map(pidNamespaceOf));
    return own && own === first ? checkProcesses(procFolder, limits) : undefined;
  };
  return { child, checks: [check] };
}

function pidNamespaceOf(processFolder: string): Promise<string | undefined> {
  return readlink(`${processFolder}/ns/pid`).catch(() => undefined);
}
