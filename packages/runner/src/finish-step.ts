import {
  type Call,
  CheckoutFailed,
  type EventBody,
  lastReply,
  MusterError,
  type RunState,
  type ToolResult,
} from '@muster/events';
import { UsageOverran } from '@muster/models';
import { admitCall, type Admitted, denial, failure } from './admit-call.ts';
import { ask } from './ask-person.ts';
import { mayRead } from './permissions/index.ts';
import { rulesOf } from './rules.ts';
import type { Runtime } from './runtime.ts';
import { Denied } from './tool.ts';
import { refusalsOf } from './web-hosts.ts';

/** Runs what is left of a step's calls: neighbours that only read or wait together, the rest in order. */
export async function finishStep(runtime: Runtime): Promise<void> {
  const { state } = runtime.journal;
  for (const batch of batchesOf(runtime, unfinishedCalls(state))) {
    // One at a time, so that a person is asked one thing at once.
    const admitted: Admitted[] = [];
    for (const call of batch) admitted.push(await admitCall(runtime, call));

    const starts = admitted
      .filter(({ call }) => call.target === undefined)
      .map(({ call, target }): EventBody => {
        return { type: 'tool_started', callId: call.id, tool: call.request.toolName, target };
      });
    await runtime.journal.append(...starts);

    // Every call is let finish, so that one that must wait does not lose the others' results.
    const reads = admitted.filter((entry) => !isWait(entry));
    const outcomes = await Promise.allSettled(reads.map((entry) => runCall(runtime, entry)));
    // These only start a child or collect its work, and both must happen in the order asked.
    for (const entry of admitted.filter(isWait)) {
      outcomes.push(...(await Promise.allSettled([runCall(runtime, entry)])));
    }
    const rejected = outcomes.find((outcome) => outcome.status === 'rejected');
    if (rejected) throw rejected.reason;
  }
  if (state.savedSteps < state.steps) await runtime.journal.append(stepEnd(state));
}

function callsOfStep(state: RunState): Call[] {
  return state.wrapUp ? [] : (lastReply(state)?.calls ?? []);
}

function unfinishedCalls(state: RunState): Call[] {
  return callsOfStep(state).filter((call) => !call.result);
}

function stepEnd(state: RunState): EventBody {
  const calls = callsOfStep(state).map((call) => ({
    tool: call.request.toolName,
    target: call.target ?? '',
  }));
  return { type: 'subagent_step', step: state.steps, calls };
}

function isWait(admitted: Admitted): boolean {
  return 'tool' in admitted && admitted.tool.effect === 'wait';
}

function batchesOf({ tools }: Runtime, calls: Call[]): Call[][] {
  const runsAlone = (call: Call | undefined): boolean => {
    const effect = tools.find((tool) => tool.name === call?.request.toolName)?.effect;
    return effect === 'write' || effect === 'execute';
  };
  const batches: Call[][] = [];
  for (const call of calls) {
    const open = batches.at(-1);
    if (open && !runsAlone(call) && !runsAlone(open[0])) open.push(call);
    else batches.push([call]);
  }
  return batches;
}

async function runCall(runtime: Runtime, admitted: Admitted): Promise<void> {
  const { journal } = runtime;
  const callId = admitted.call.id;
  if ('result' in admitted) return journal.append({ type: 'tool_finished', callId, ...admitted.result });

  const result = await execute(runtime, admitted);
  const saved = admitted.tool.effect === 'read' ? [] : await saveWorkspace(runtime, result);
  const ended = unfinishedCalls(journal.state).length === 1 ? [stepEnd(journal.state)] : [];
  // In one write, so that a result is never stored without the files that it speaks of.
  await journal.append({ type: 'tool_finished', callId, ...result }, ...saved, ...ended);
}

async function execute(
  runtime: Runtime,
  { call, tool, input, approved }: Extract<Admitted, { tool: unknown }>,
): Promise<ToolResult> {
  // A child's finished work is collected however little time is left.
  const signal =
    tool.effect === 'wait' ? runtime.signal : AbortSignal.any([runtime.signal, runtime.timeShort]);
  const rules = rulesOf(runtime.journal.state.spec);
  try {
    signal.throwIfAborted();
    return await tool.execute(input, {
      callId: call.id,
      signal,
      mayRead: (path) => mayRead(rules, path, approved),
      ask: (question) => ask(runtime, { ...question, callId: call.id }),
      refusalsOf: (urls) => refusalsOf(runtime, { callId: call.id, tool: tool.name, approved }, urls),
    });
  } catch (error) {
    runtime.signal.throwIfAborted();
    if (signal.aborted) return failure('interrupted', 'Interrupted: the run is nearly out of time.');
    if (error instanceof UsageOverran || error instanceof CheckoutFailed) throw error;
    if (error instanceof Denied) return denial(error.message).result;
    if (error instanceof MusterError) return failure(error.message, error.message);
    throw error;
  }
}

/** A change that cannot be saved, such as one that is too large, is the agent's to mend, so the result says so. */
async function saveWorkspace(runtime: Runtime, result: ToolResult): Promise<EventBody[]> {
  try {
    const change = await runtime.snapshot();
    const isNew = change && change.patch !== (runtime.journal.state.change?.patch ?? '');
    return isNew ? [{ type: 'workspace_saved', change }] : [];
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    result.output += `\n\nYour changes could not be saved. ${error.message}`;
    return [];
  }
}
