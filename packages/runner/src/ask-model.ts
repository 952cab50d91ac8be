import { describeReset, type EventBody, type RunState } from '@muster/events';
import {
  amountIn,
  ContextOverflow,
  DEFAULT_OUTPUT_TOKENS,
  type Meter,
  type ModelReply,
  type ModelRequest,
  NoCallFits,
} from '@muster/models';
import { z } from 'zod';
import { dropToFallback, modelOf } from './fallback.ts';
import type { Limit } from './limits.ts';
import type { Runtime } from './runtime.ts';
import { summariseOlderTurns } from './summarise.ts';
import type { Tool } from './tool.ts';
import { callsToBlank, transcriptOf } from './transcript.ts';

const REPORT_OUTPUT_TOKENS = 4096;
/** Code and logs run denser than prose's four. */
const BYTES_PER_TOKEN = 3;
const CONTEXT_SHARE = 0.85;
const KEPT_WHEN_SHORT = 6000;

/** Saves the model's next reply, or else whatever lets the loop try again: a compaction or a wrap-up. */
export async function askModel(runtime: Runtime): Promise<void> {
  const { journal, models } = runtime;
  await dropToFallback(runtime);
  const request = requestFor(runtime);
  const { contextTokens } = models.describe(request.choice);
  const isCrowded = estimatedTokens(request) > contextTokens * CONTEXT_SHARE;
  const keepBytes = (contextTokens * BYTES_PER_TOKEN) / 5;
  if (isCrowded && (await compact(runtime, keepBytes))) return;
  // The provider's count may be from before the output was blanked, so the messages are measured afresh.
  const isStillCrowded =
    isCrowded && estimatedTokens({ ...request, counted: undefined }) > contextTokens * CONTEXT_SHARE;
  if (isStillCrowded && (await summariseOlderTurns(runtime, conversation(runtime), keepBytes))) return;

  // The ledger has each charge at once. The log takes them with the reply, which saves a write at every step.
  const charges: EventBody[] = [];
  const onCharge: Meter['onCharge'] = async (charge) => void charges.push({ type: 'model_charged', charge });
  let reply: ModelReply;
  try {
    reply = await models.call({ ...request, meter: { ...request.meter, onCharge } });
  } catch (error) {
    await journal.append(...charges);
    return recover(runtime, error);
  }
  await journal.append(...charges, { type: 'model_replied', ...reply });
}

export function costLimit({ account }: NoCallFits): Limit {
  return {
    reason: 'cost-limit',
    detail: `Another step could have passed ${account.label} of ${amountIn(account, account.ceiling)}.${describeReset(account)}`,
  };
}

async function recover(runtime: Runtime, error: unknown): Promise<void> {
  const { state } = runtime.journal;
  runtime.signal.throwIfAborted();
  if (error === runtime.timeShort.reason) return;
  if (!(error instanceof NoCallFits || error instanceof ContextOverflow)) throw error;

  if (await dropToFallback(runtime, error)) return;
  if (await compact(runtime, KEPT_WHEN_SHORT)) return;
  if (error instanceof NoCallFits && !state.wrapUp) {
    return runtime.journal.append({ type: 'wrap_up_started', ...costLimit(error) });
  }
  if (await compact(runtime, 0)) return;
  if (
    error instanceof NoCallFits ||
    !(await summariseOlderTurns(runtime, conversation(runtime), KEPT_WHEN_SHORT))
  )
    throw error;
}

async function compact(runtime: Runtime, keepBytes: number): Promise<boolean> {
  const blanked = callsToBlank(conversation(runtime), keepBytes);
  if (blanked !== undefined) await runtime.journal.append({ type: 'transcript_compacted', blanked });
  return blanked !== undefined;
}

function requestFor(runtime: Runtime): ModelRequest {
  const { state } = runtime.journal;
  const { spec, start, wrapUp, steps, dropped } = state;
  const outputTokens = spec.agent.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS;
  const last = runtime.earlier.at(-1);
  const { messages, counted } = transcriptOf(conversation(runtime));
  // A count made under another prompt or model bounds nothing here.
  const isCountStale = dropped?.afterStep === steps || (last && steps === 0 && !hasSamePrefix(last, state));
  return {
    choice: modelOf(state),
    system: start?.system ?? '',
    messages,
    counted: isCountStale ? undefined : counted,
    tools: runtime.tools.map((tool) => descriptions.getOrInsertComputed(tool, describeTool)),
    mayCallTools: !wrapUp,
    maxOutputTokens: wrapUp ? Math.min(outputTokens, REPORT_OUTPUT_TOKENS) : outputTokens,
    cacheKey: `${spec.source.repository}/${spec.agent.name}`,
    meter: runtime.meter(wrapUp ? 'report' : 'work'),
    signal: wrapUp ? runtime.signal : AbortSignal.any([runtime.signal, runtime.timeShort]),
  };
}

function hasSamePrefix(first: RunState, second: RunState): boolean {
  const prefix = ({ start, dropped }: RunState): string =>
    JSON.stringify([(dropped ?? start)?.model, start?.system, start?.tools]);
  return prefix(first) === prefix(second);
}

function conversation(runtime: Runtime): RunState[] {
  return [...runtime.earlier, runtime.journal.state];
}

function estimatedTokens({ counted, messages, system, maxOutputTokens }: ModelRequest): number {
  const uncounted = JSON.stringify(messages.slice(counted?.messages), (key, value: unknown) =>
    key === 'base64' ? '' : value,
  );
  const before = counted?.inputTokens ?? system.length / BYTES_PER_TOKEN;
  return before + uncounted.length / BYTES_PER_TOKEN + maxOutputTokens;
}

const descriptions = new WeakMap<Tool, ModelRequest['tools'][number]>();

function describeTool(tool: Tool): ModelRequest['tools'][number] {
  const { $schema: _dialect, ...inputSchema } =
    tool.inputSchema ?? z.toJSONSchema(tool.input, { io: 'input' });
  return { name: tool.name, description: tool.description, inputSchema };
}
