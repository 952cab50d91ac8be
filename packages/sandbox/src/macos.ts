import { commandEnvironment, type Places } from './environment.ts';
import { launchOnHost, layOutOnHost } from './host-session.ts';
import type { Enclosure, Limits, Sandbox } from './sandbox.ts';
import { createSession, READ_SCRIPT } from './session.ts';
import { findToolchains, type Toolchains } from './toolchains.ts';

const SYSTEM =
  `/System/Library /System/Volumes/Preboot/Cryptexes /Library/Apple /Library/Developer/CommandLineTools
  /Library/Frameworks /Library/Java /Applications/Xcode.app /private/etc/ssl /private/etc/hosts /private/var/select
  /private/var/db/dyld /private/var/db/timezone /dev/fd /dev/null /dev/random /dev/urandom /dev/zero`.split(
    /\s+/,
  );

export function macosSandbox(hostEnv: NodeJS.ProcessEnv, limits: Limits): Sandbox {
  let found: Toolchains | undefined;

  return {
    async open(enclosure) {
      const toolchains = (found ??= findToolchains(hostEnv));
      const places = await layOutOnHost(enclosure);
      const env = commandEnvironment(enclosure, toolchains, places);
      const wrapper = await seatbeltWrapper(enclosure, toolchains, places);
      // The variables are set inside the wrapper: one such as BASH_ENV would run code in the shells before it.
      const variables = Object.entries(env).map((pair) => pair.join('='));
      const commandLine = ['/bin/bash', '--norc', '-c', `exec ${wrapper} bash "$@"`, 'bash'];
      const command = ['/usr/bin/env', '-i', ...variables, '/bin/bash', ...READ_SCRIPT];
      return createSession(enclosure, limits, {
        root: enclosure.directory,
        launch: () =>
          launchOnHost([...commandLine, ...command], enclosure.directory, { PATH: '/usr/bin:/bin' }),
        release: () => places.release(),
      });
    },
  };
}

/** Shell words that confine whatever follows them. */
export async function seatbeltWrapper(
  enclosure: Enclosure,
  toolchains: Toolchains,
  places: Places,
): Promise<string> {
  // The package's manager has one policy for the whole process, and folders that every command may write.
  const { wrapCommandWithSandboxMacOS } =
    await import('@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js');
  const writable = [enclosure.directory, places.home, places.temporary];
  const readable = [...SYSTEM, ...toolchains.visible, ...toolchains.links.map(({ path }) => path)];
  return wrapCommandWithSandboxMacOS({
    command: 'exec "$@"',
    binShell: '/bin/bash',
    needsNetworkRestriction: true,
    // The loopback is the host's own here, so only the proxy's port is open.
    httpProxyPort: places.proxyPort,
    readConfig: {
      denyOnly: ['/'],
      literalDenyOnly: toolchains.hidden,
      literalAllowWithinDeny: [...readable, ...writable, ...enclosure.readOnly.map(({ source }) => source)],
    },
    writeConfig: { allowOnly: ['/dev/null', '/dev/fd'], literalAllowOnly: writable, denyWithinAllow: [] },
  });
}
