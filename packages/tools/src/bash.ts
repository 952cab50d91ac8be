import { createReadStream } from 'node:fs';
import { digestStream } from '@muster/digest';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { describeSetupFailure } from './setup-failure.ts';
import { count, joinLines } from './wording.ts';
import type { Workbench } from './workbench.ts';

const input = z.object({ command: z.string(), timeout: z.number().optional() });

export function bashTool({ workspace, commandTimeMs }: Workbench): Tool<z.infer<typeof input>> {
  let explainedSetup = false;

  /** A failed install is the likeliest cause of a failed command, but worth its tokens only once. */
  async function setupNote(): Promise<string | undefined> {
    const { failure } = await workspace.ready();
    if (!failure || explainedSetup) return undefined;
    explainedSetup = true;
    return describeSetupFailure(failure);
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
      const { exitCode, timedOut, outputFile, outputPath } = await workspace.run({
        script: command,
        timeoutMs,
        signal,
      });
      const { text, lines, complete } = await digestStream(createReadStream(outputFile, { signal }));
      const failed = timedOut || exitCode !== 0;
      const output = joinLines(
        text,
        !complete && `[Cut from ${count(lines, 'line')}. Read or grep the whole output at ${outputPath}]`,
        timedOut ? timeoutNote(timeoutMs) : `[exit ${exitCode}]`,
        failed && (await setupNote()),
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
