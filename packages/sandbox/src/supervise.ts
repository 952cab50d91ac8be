import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { constants } from 'node:os';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { type LimitCheck, mebibytes } from './limits.ts';
import type { CommandResult } from './sandbox.ts';

const CHECK_EVERY_MS = 100;
const DRAIN_MS = 500;

/** Bash that runs its arguments into `$0`, which is cat. Node's pipes are sockets, and /dev/stdout cannot be one. */
export const RELAY_OUTPUT = 'exec "$@" > >(exec "$0") 2>&1';

/** A started command. It leads its own process group, and all that it prints arrives on its standard output. */
export interface Launched {
  child: ChildProcess;
  checks: LimitCheck[];
}

export interface Supervision {
  outputFile: string;
  outputLimit: number;
  timeoutMs?: number;
  /** Kills the command, which still gives its result. */
  signal: AbortSignal;
}

export async function supervise(
  { child, checks }: Launched,
  supervision: Supervision,
): Promise<CommandResult> {
  const { outputFile, outputLimit, timeoutMs, signal } = supervision;
  const started = performance.now();
  const output = createWriteStream(outputFile);
  const exited = new AbortController();
  let passedLimit: string | undefined;
  let timedOut = false;
  let printed = 0;

  const kill = (): void => killQuietly(child.pid && -child.pid);
  const stopAt = (limit: string): void => {
    passedLimit ??= limit;
    if (!exited.signal.aborted) kill();
  };

  output.on('error', kill);
  child.stdout?.on('data', (chunk: Buffer) => {
    if (printed < outputLimit) output.write(chunk.subarray(0, outputLimit - printed));
    printed += chunk.length;
    if (printed > outputLimit) stopAt(`the output limit of ${mebibytes(outputLimit)}`);
  });
  for (const check of checks) void poll(check, exited.signal).then((limit) => limit && stopAt(limit));
  signal.addEventListener('abort', kill, { signal: exited.signal });
  if (signal.aborted) kill();
  const timeOut = (): void => {
    timedOut = true;
    kill();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);

  try {
    await once(child, 'exit').finally(() => {
      exited.abort();
      clearTimeout(timer);
    });
    await drain(child);
  } finally {
    output.end(passedLimit ? `\nThe command was stopped because it passed ${passedLimit}.\n` : '');
  }
  await finished(output);

  const killedBy = passedLimit ? 'SIGKILL' : child.signalCode;
  const exitCode = killedBy ? 128 + constants.signals[killedBy] : (child.exitCode ?? 1);
  const durationMs = Math.round(performance.now() - started);
  return { exitCode, timedOut, durationMs, outputFile, outputBytes: output.bytesWritten };
}

async function poll(check: LimitCheck, signal: AbortSignal): Promise<string | undefined> {
  try {
    for (;;) {
      await sleep(CHECK_EVERY_MS, undefined, { signal });
      const limit = await check();
      if (limit) return signal.aborted ? undefined : limit;
    }
  } catch {
    // The command has ended, or its folders are gone.
    return undefined;
  }
}

/** Without a process namespace, a detached child can hold the output open for ever. */
async function drain({ stdout }: ChildProcess): Promise<void> {
  if (!stdout) return;
  // A stalled event loop runs timers before it reads, so give the last of the output its turn.
  const timer = setTimeout(() => setImmediate(() => stdout.destroy()), DRAIN_MS);
  await finished(stdout).catch(() => undefined);
  clearTimeout(timer);
}

/** A negative id names a process group. */
export function killQuietly(pid: number | undefined): void {
  try {
    if (pid) process.kill(pid, 'SIGKILL');
  } catch {
    // Nothing was left to kill.
  }
}
