import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@muster/events';
import { removeFolder } from './folders.ts';
import type { Sandbox } from './sandbox.ts';

const NAMESPACE_ADVICE =
  'Allow bubblewrap to make user namespaces: on Ubuntu 24.04 or later give bwrap an AppArmor profile with ' +
  '"userns,"; in a container pass --security-opt for seccomp=unconfined, apparmor=unconfined and ' +
  'systempaths=unconfined; elsewhere set the sysctl user.max_user_namespaces above 0. See docs/sandbox.md.';

/** Tries the sandbox on a file and a port of its own. Says what is wrong and how to mend it, if anything is. */
export async function selfTest(sandbox: Sandbox): Promise<string | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'muster-self-test-'));
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const output = await probe(sandbox, folder, (server.address() as AddressInfo).port);
    return output === 'confined' ? undefined : explain(output);
  } catch (error) {
    return explain(messageOf(error));
  } finally {
    server.close();
    await removeFolder(folder);
  }
}

async function probe(sandbox: Sandbox, folder: string, port: number): Promise<string> {
  const directory = join(folder, 'workspace');
  const outside = join(folder, 'outside');
  await mkdir(directory);
  await writeFile(outside, '');
  const script = `
    if cat "$OUTSIDE" 2>/dev/null; then echo 'a command read a file outside its workspace'
    elif (: </dev/tcp/127.0.0.1/${port}) 2>/dev/null; then echo 'a command reached a port on the host'
    else touch written && echo confined; fi`;

  const scratch = join(folder, 'scratch');
  const env = { OUTSIDE: outside };
  const session = await sandbox.open({
    directory,
    root: '/workspace',
    scratch,
    layers: [],
    readOnly: [],
    env,
  });
  try {
    const { outputFile, exitCode } = await session.run({ script, timeoutMs: 30_000 });
    return (await readFile(outputFile, 'utf8')).trim() || `a command ended with exit code ${exitCode}`;
  } finally {
    await session.close();
  }
}

function explain(cause: string): string {
  const advice = /bwrap:|nsenter:/.test(cause) ? ` ${NAMESPACE_ADVICE}` : '';
  return `The sandbox failed its self-test: ${cause.replace(/\.$/, '')}.${advice}`;
}
