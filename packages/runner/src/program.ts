import { isDeepStrictEqual } from 'node:util';
import {
  type Call,
  lastReply,
  MusterError,
  plural,
  type ReplyPart,
  stepLimitOf,
  textOf,
  type ToolCall,
} from '@muster/events';
import { finishStep } from './finish-step.ts';
import { messagesDue } from './notices.ts';
import type { Runtime } from './runtime.ts';

/** Code that does an agent's work in place of the model's loop, and gives its report. */
export type Program = (runtime: Runtime) => Promise<string>;

export type Request = Pick<ToolCall, 'toolName' | 'input'>;

/** Logs the report as a reply, so that the rest of the run cannot tell it from a model's. */
export async function runProgram(runtime: Runtime, program: Program): Promise<string> {
  const { journal } = runtime;
  const last = lastReply(journal.state);
  const hasReported = last?.calls.length === 0;
  const report = hasReported ? textOf(last.parts) : await program(runtime);
  const isLogged = lastReply(journal.state)?.calls.length === 0 && lastText(runtime) === report.trim();
  if (!isLogged) await takeStep(runtime, [{ type: 'text', text: report }]);
  // Code cannot be steered, and a run does not end while a message is untold.
  await journal.append(...messagesDue(journal.state).filter(({ kind }) => kind === 'steer'));
  return report;
}

/**
 * Makes a program's requests as steps of its run, under the run's rules. A program that had to wait starts again
 * from the top, so a request that the log already holds gets its stored result, and is neither made nor paid for twice.
 */
export function requestsOf(runtime: Runtime): (requests: Request[]) => Promise<Call[]> {
  const { state } = runtime.journal;
  const unclaimed = new Set(state.calls);

  function claim({ toolName, input }: Request): Call | undefined {
    const call = unclaimed
      .values()
      .find(({ request }) => request.toolName === toolName && isDeepStrictEqual(request.input, input));
    if (call) unclaimed.delete(call);
    return call;
  }

  return async (requests) => {
    const known = requests.map(claim);
    // The step that was cut off is finished only when the program has come back to it.
    const isReplay = known.every((call) => call && call.step <= state.savedSteps);
    if (!isReplay && state.savedSteps < state.steps) await finishStep(runtime);
    const fresh = requests.filter((_, index) => !known[index]);
    const made = fresh.length > 0 ? await makeCalls(runtime, fresh) : [];
    return known.flatMap((call) => call ?? made.splice(0, 1));
  };
}

export class OutOfSteps extends MusterError {}

async function makeCalls(runtime: Runtime, requests: Request[]): Promise<Call[]> {
  const { state } = runtime.journal;
  const allowance = stepLimitOf(state.spec);
  if (state.steps >= allowance) throw new OutOfSteps(`It used its ${plural(allowance, 'step')}.`);
  const parts = requests.map((request, index): ReplyPart => {
    return { type: 'tool-call', toolCallId: `call_${state.steps + 1}_${index + 1}`, ...request };
  });
  await takeStep(runtime, parts);
  return state.calls.slice(-parts.length);
}

async function takeStep(runtime: Runtime, parts: ReplyPart[]): Promise<void> {
  await runtime.journal.append({ type: 'model_replied', parts, inputTokens: 0, truncated: false });
  await finishStep(runtime);
}

function lastText({ journal }: Runtime): string {
  return textOf(lastReply(journal.state)?.parts ?? []);
}
