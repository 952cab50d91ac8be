import { fork } from 'node:child_process';
import { once } from 'node:events';
import { extname } from 'node:path';
import { MusterError, type ToolResult } from '@muster/events';
import type { Tool } from '@muster/runner';
import type { Library } from './open-library.ts';

/** A run whose process keeps dying is ended by the next one, well before this. */
const MOST_PROCESSES = 20;

export interface Order {
  directory: string;
  runId: string;
  tools: Pick<Tool, 'name' | 'description' | 'inputSchema'>[];
}

/** Plugins' tools are closures, so they stay in the caller's process and are called from the other. */
export type Request = 'ready' | { key: number; tool: string; input: unknown; callId: string };
export type Reply = { key: number; result: ToolResult };

/** Has a queued run carried out in a process of its own, and in another if that one dies. */
export async function inSubprocess(library: Library, runId: string): Promise<void> {
  for (let started = 0; started < MOST_PROCESSES; started++) {
    const { isReady, exitCode } = await attempt(library, runId);
    if (exitCode === 0) return;
    if (!isReady && exitCode !== null) break;
  }
  throw new MusterError(`The process for run ${runId} cannot work. Standard error has the cause.`);
}

async function attempt(
  { project, tools }: Library,
  runId: string,
): Promise<{ isReady: boolean; exitCode: number | null }> {
  const { env, home } = project.engine.operator;
  const child = fork(new URL(`./subprocess${extname(import.meta.url)}`, import.meta.url), {
    env: { ...env, MUSTER_HOME: home },
    execArgv: [],
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  // A message to a process that has died is lost, and its exit says so.
  const send = (message: Order | Reply): void => void child.send(message, () => undefined);
  const ended = new AbortController();
  let isReady = false;

  child.on('message', (request: Request) => {
    if (request === 'ready') return void (isReady = true);
    const { key, tool, input, callId } = request;
    void tools
      .get(tool)
      ?.call(input, { callId, signal: ended.signal })
      .then((result) => send({ key, result }));
  });
  const described = [...tools.values()].map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  send({ directory: project.root, runId, tools: described });
  await once(child, 'exit').finally(() => ended.abort());
  return { isReady, exitCode: child.exitCode };
}
