import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { MusterError } from '@muster/events';
import { watchDisk } from './limits.ts';
import type { CommandResult, Enclosure, Limits, Session } from './sandbox.ts';
import { type Launched, supervise } from './supervise.ts';

/** Arguments for bash. The script arrives on standard input, because an argument holds only 128 KiB. */
export const READ_SCRIPT = ['--norc', '-c', `IFS= read -r -d ''; exec </dev/null; eval "$REPLY"`];

/** The part of a session that differs between platforms. */
export interface Confinement {
  root: string;
  /** May replace a script before it runs. */
  prepare?(script: string, signal: AbortSignal): Promise<string>;
  /** Starts bash with `READ_SCRIPT`. */
  launch(): Launched;
  release(): Promise<void>;
}

export async function createSession(
  enclosure: Enclosure,
  limits: Limits,
  confinement: Confinement,
): Promise<Session> {
  const outputs = join(enclosure.scratch, 'output');
  await mkdir(outputs, { recursive: true });
  const checkDisk = await watchDisk([enclosure.directory, enclosure.scratch], limits.diskBytes);
  const closing = new AbortController();
  const running = new Set<Promise<unknown>>();

  async function begin(
    script: string,
    signal: AbortSignal,
    timeoutMs?: number,
  ): Promise<{ ended: Promise<CommandResult> }> {
    signal.throwIfAborted();
    if (script.includes('\0'))
      throw new MusterError('A command cannot hold a NUL character. Write it as an escape.');
    const prepared = (await confinement.prepare?.(script, signal)) ?? script;
    signal.throwIfAborted();

    const { child, checks } = confinement.launch();
    // A command that fails to start closes its input, and its exit code says so.
    child.stdin?.on('error', () => undefined).end(prepared);
    const outputFile = join(outputs, `${randomUUID()}.log`);
    const supervision = { outputFile, outputLimit: limits.outputBytes, timeoutMs, signal };
    const ended = supervise({ child, checks: [...checks, checkDisk] }, supervision);
    const settled: Promise<unknown> = Promise.allSettled([ended]).then(() => running.delete(settled));
    running.add(settled);
    return { ended };
  }

  async function close(): Promise<void> {
    closing.abort(new MusterError('The sandbox has been closed.'));
    await Promise.all(running);
    await confinement.release();
  }

  return {
    root: confinement.root,
    async run({ script, timeoutMs, signal: own }) {
      const signal = AbortSignal.any(own ? [own, closing.signal] : [closing.signal]);
      const { ended } = await begin(script, signal, timeoutMs);
      const result = await ended;
      signal.throwIfAborted();
      return result;
    },
    async start(script) {
      const stopping = new AbortController();
      const { ended } = await begin(script, AbortSignal.any([stopping.signal, closing.signal]));
      return {
        ended,
        stop() {
          stopping.abort();
          return ended;
        },
      };
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
