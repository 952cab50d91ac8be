import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';

export interface Execution {
  env: Record<string, string | undefined>;
  cwd?: string;
  input?: Buffer | string;
  /** Open files that the program inherits, from descriptor 3 up. */
  files?: number[];
  signal?: AbortSignal;
}

export interface Outcome {
  exitCode: number;
  output: Buffer;
  errors: string;
}

/** Runs one of the host's own programs, with no shell. An abort rejects with the signal's reason. */
export async function execute(program: string, args: string[], execution: Execution): Promise<Outcome> {
  const { env, cwd, input, files = [], signal } = execution;
  signal?.throwIfAborted();
  const child = spawn(program, args, { env, cwd, signal, stdio: ['pipe', 'pipe', 'pipe', ...files] });
  // A program that exits without reading its input explains itself through its exit code.
  child.stdin?.on('error', () => {}).end(input);
  try {
    const [output, errors] = await Promise.all([
      buffer(child.stdout ?? Readable.from([])),
      text(child.stderr ?? Readable.from([])),
      once(child, 'close'),
    ]);
    return { exitCode: child.exitCode ?? 128, output, errors: errors.trim() };
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}
