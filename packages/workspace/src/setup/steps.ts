import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import type { SetupReport } from '@muster/events';
import type { CommandResult, Session } from '@muster/sandbox';

export type Failure = NonNullable<SetupReport['failure']>;

const STEP_MINUTES = 10;
const KEPT_OUTPUT_BYTES = 16_000;

/** Runs commands in order, as CI would, until one fails. */
export async function runSteps(
  session: Session,
  commands: string[],
  signal: AbortSignal,
): Promise<Failure | undefined> {
  for (const command of commands) {
    const result = await session.run({
      script: `set -e; ${command}`,
      timeoutMs: STEP_MINUTES * 60_000,
      signal,
    });
    if (result.exitCode === 0) continue;
    return failureOf(
      command,
      result,
      result.timedOut ? [`It was stopped after ${STEP_MINUTES} minutes.`] : [],
    );
  }
  return undefined;
}

export async function failureOf(command: string, result: CommandResult, notes: string[]): Promise<Failure> {
  const start = Math.max(0, result.outputBytes - KEPT_OUTPUT_BYTES);
  const printed = stripVTControlCharacters(await text(createReadStream(result.outputFile, { start })));
  return { command, exitCode: result.exitCode, output: [printed.trimEnd(), ...notes].join('\n').trimStart() };
}
