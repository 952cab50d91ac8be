import { createReadStream } from 'node:fs';
import { digestStream } from '@muster/digest';
import type { Tool } from '@muster/runner';
import { hasInstall, updatesLockfile, withoutInstalls } from '@muster/workspace';
import { z } from 'zod';
import { describeRerun, describeSetupFailure, HOW_TO_INSTALL } from './setup-notes.ts';
import { count, joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const ADDS_PACKAGE = /\b(?:npm|pnpm|yarn|uv|poetry|pip3?|cargo|go) (?:install|i|add|get|update|upgrade)\b/;

const input = z.object({ command: z.string(), timeout: z.number().optional() });

export function bashTool({ workspace, commandTimeMs }: Workbench): Tool<z.infer<typeof input>> {
  let explainedSetup = false;
  let hasReinstalled = false;

  /** A failed install is the likeliest cause of a failed command, but worth its tokens only once. The runner shows the first. */
  async function setupNote(): Promise<string | undefined> {
    const { failure } = await workspace.ready();
    if (!failure || explainedSetup) return undefined;
    explainedSetup = true;
    return joinLines(hasReinstalled && describeSetupFailure(failure), HOW_TO_INSTALL);
  }

  /** Only set-up has a network, so it makes the installs that the agent's edits or its command call for. */
  async function catchUp(command: string, signal: AbortSignal): Promise<string | undefined> {
    const mends = updatesLockfile(command) && (await workspace.ready()).failure;
    if (!mends && !(await workspace.isStale())) return undefined;
    explainedSetup = false;
    hasReinstalled = true;
    return describeRerun(await workspace.reinstall(signal)) ?? setupNote();
  }

  function timeoutNote(timeoutMs: number): string {
    const advice =
      timeoutMs < commandTimeMs ? `timeout can be up to ${commandTimeMs / 1000}` : 'Run less at once';
    return `[Timed out after ${timeoutMs / 1000} s. ${advice}; avoid commands that wait or watch.]`;
  }

  return {
    name: 'bash',
    description:
      'Run a command in a new shell at the project root, offline. Long output is cut to its failures. timeout is in seconds.',
    input,
    effect: 'execute',
    target: ({ command }) => command,
    async execute({ command, timeout = 0 }, { signal }) {
      const timeoutMs = timeout > 0 ? Math.min(Math.ceil(timeout * 1000), commandTimeMs) : commandTimeMs;
      const rerun = await catchUp(command, signal);
      const setup = hasInstall(command) ? await workspace.ready() : undefined;
      if (setup?.failure && setup.commands.includes(setup.failure.command)) {
        const { exitCode } = setup.failure;
        const output = joinLines(describeSetupFailure(setup.failure), HOW_TO_INSTALL);
        return { status: 'failed', output, outcome: `exit ${exitCode}`, exitCode };
      }

      const script = setup?.commands.length ? withoutInstalls(command) : command;
      const { showingFailures } = await import('./hidden-failures.ts');
      const { exitCode, timedOut, outputFile, outputPath } = await workspace.run({
        script: showingFailures(script),
        timeoutMs,
        signal,
      });
      const { text, lines, complete } = await digestStream(createReadStream(outputFile, { signal }));
      const failed = timedOut || exitCode !== 0;
      const output = joinLines(
        rerun,
        text,
        !complete && `[Cut from ${count(lines, 'line')}. Read or grep the whole output at ${outputPath}]`,
        timedOut ? timeoutNote(timeoutMs) : `[exit ${exitCode}]`,
        failed && ((await setupNote()) ?? (ADDS_PACKAGE.test(command) && HOW_TO_INSTALL)),
      );
      return {
        status: failed ? 'failed' : 'done',
        output,
        outcome: timedOut ? 'timed out' : `exit ${exitCode}`,
        exitCode,
      };
    },
  };
}
