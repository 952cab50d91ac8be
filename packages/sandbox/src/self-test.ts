import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '@muster/events';
import { openEmptySession } from './empty-session.ts';
import { temporaryFolder } from './folders.ts';
import type { Sandbox } from './sandbox.ts';

const NAMESPACE_ADVICE =
  'Allow bubblewrap to make user namespaces: on Ubuntu 24.04 or later give bwrap an AppArmor profile with ' +
  '"userns,"; in a container pass --security-opt for seccomp=unconfined, apparmor=unconfined and ' +
  'systempaths=unconfined; elsewhere set the sysctl user.max_user_namespaces above 0. See docs/sandbox.md.';

/** Tries the sandbox on a file and a port of its own. Says what is wrong and how to mend it, if anything is. */
export async function selfTest(sandbox: Sandbox): Promise<string | undefined> {
  try {
    const output = await probe(sandbox);
    return output === 'confined' ? undefined : explain(output);
  } catch (error) {
    return explain(messageOf(error));
  }
}

async function probe(sandbox: Sandbox): Promise<string> {
  await using folder = await temporaryFolder('self-test');
  const outside = join(folder.path, 'outside');
  await writeFile(outside, '');
  await using server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const script = `
    if cat "$OUTSIDE" 2>/dev/null; then echo 'a command read a file outside its workspace'
    elif (: </dev/tcp/127.0.0.1/${port}) 2>/dev/null; then echo 'a command reached a port on the host'
    else touch written && echo confined; fi`;

  await using session = await openEmptySession(sandbox, { env: { OUTSIDE: outside } });
  const { outputFile, exitCode } = await session.run({ script, timeoutMs: 30_000 });
  return (await readFile(outputFile, 'utf8')).trim() || `a command ended with exit code ${exitCode}`;
}

function explain(cause: string): string {
  const advice = /bwrap:|nsenter:/.test(cause) ? ` ${NAMESPACE_ADVICE}` : '';
  return `The sandbox failed its self-test: ${cause.replace(/\.$/, '')}.${advice}`;
}
