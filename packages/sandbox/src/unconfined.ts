import { once } from 'node:events';
import { commandEnvironment } from './environment.ts';
import { launchOnHost, layOutOnHost } from './host-session.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { searchPath } from './paths.ts';
import type { Sandbox } from './sandbox.ts';
import { createSession, READ_SCRIPT } from './session.ts';
import { findToolchains } from './toolchains.ts';

const DECLINED =
  'echo "The command was not run: this host has no sandbox, and the user declined it."; exit 126';

/** For a person at a terminal on a host with no working sandbox. Commands get a clean environment, no more. */
export function unconfinedSandbox(confirm: (script: string) => Promise<boolean>): Sandbox {
  let lastQuestion: Promise<unknown> = Promise.resolve();

  /** One question at a time, and none for a command that was stopped while it waited. */
  async function ask(script: string, signal: AbortSignal): Promise<string> {
    const answer = lastQuestion.then(() => !signal.aborted && confirm(script));
    lastQuestion = Promise.allSettled([answer]);
    return (await Promise.race([answer, once(signal, 'abort')])) === true ? script : DECLINED;
  }

  return {
    async open(enclosure) {
      const places = await layOutOnHost(enclosure);
      const toolchains = { path: searchPath(process.env), env: findToolchains(process.env).env };
      const env = commandEnvironment(enclosure, toolchains, places);
      return createSession(enclosure, DEFAULT_LIMITS, {
        root: enclosure.directory,
        prepare: ask,
        launch: () => launchOnHost(['/bin/bash', ...READ_SCRIPT], enclosure.directory, env),
        release: () => places.release(),
      });
    },
  };
}
