import { isDeepStrictEqual } from 'node:util';
import { messageOf, MusterError, untilAborted } from '@muster/events';
import { nameOfModel, type SdkResult } from '@muster/models';
import { type Program, requestsOf, type Runtime } from '@muster/runner';
import {
  type LanguageModel,
  type ToolExecuteFunction,
  type ToolLoopAgent,
  type ToolLoopAgentSettings,
  type ToolSet,
  wrapLanguageModel,
} from 'ai';
import { z } from 'zod';
import type { SdkAgent } from './api.ts';
import { finalValue, hostedTool, resultOfCall } from './plugin-tools.ts';

type Settings = ToolLoopAgentSettings<never, ToolSet>;
type Agent = ToolLoopAgent<never, ToolSet>;

export function describeSdkAgent(agent: SdkAgent): { model: string; tools: string[] } {
  const { model, tools = {} } = settingsOf(agent);
  return { model: nameOfModel(modelObject(model)), tools: Object.keys(tools) };
}

/**
 * One run of an AI SDK agent. Its own loop drives, with each model call through the ledger and each tool call through
 * the rules. After a wait for a person it starts again from the top, and is given the answers that it has already had.
 */
export function sdkProgram(agent: SdkAgent): Program {
  const settings = settingsOf(agent);
  const replies: SdkResult[] = [];
  const outcomes = new Map<string, Promise<unknown>>();

  return async (runtime) => {
    // The SDK would take a ceiling or a wait for a tool's failure, and carry on.
    const halt = new AbortController();
    const abortSignal = AbortSignal.any([runtime.signal, halt.signal]);
    const metered = meteredModels(runtime, replies, halt);
    const ruled = ruledTools(runtime, outcomes, halt);
    const guarded = guard(agent, settings, metered, ruled);
    try {
      const prompt = runtime.journal.state.spec.task;
      const { text, finishReason } = await untilAborted(
        guarded.generate({ prompt, abortSignal }),
        abortSignal,
      );
      if (finishReason === 'length') throw new MusterError('Its reply was cut off at its output limit.');
      if (finishReason === 'tool-calls' || !text) throw new MusterError('It stopped without an answer.');
      return text;
    } catch (error) {
      abortSignal.throwIfAborted();
      throw error instanceof MusterError ? error : new MusterError(`It threw: ${messageOf(error)}`);
    }
  };
}

/** A copy of the agent whose hooks cannot swap in a model or a tool that escapes. */
function guard(
  agent: SdkAgent,
  settings: Settings,
  metered: (model: LanguageModel) => LanguageModel,
  ruled: (tools: ToolSet | undefined) => ToolSet,
): Agent {
  // The caller's own class, from the caller's own copy of the SDK.
  const Same = z.custom<typeof ToolLoopAgent>().parse(agent.constructor);
  return new Same<never, ToolSet>({
    ...settings,
    async prepareCall(call) {
      const prepared: typeof call & Pick<Settings, 'prepareStep'> = {
        ...((await settings.prepareCall?.(call)) ?? call),
      };
      return {
        ...prepared,
        tools: ruled(prepared.tools),
        async prepareStep(step: Parameters<NonNullable<Settings['prepareStep']>>[0]) {
          const changes = await prepared.prepareStep?.(step);
          return { ...changes, model: metered(changes?.model ?? prepared.model) };
        },
      };
    },
  });
}

function meteredModels(
  runtime: Runtime,
  replies: SdkResult[],
  halt: AbortController,
): (model: LanguageModel) => LanguageModel {
  let turn = 0;
  return (given) =>
    wrapLanguageModel({
      model: modelObject(given),
      middleware: {
        async wrapGenerate({ model, params }) {
          try {
            const request = { model, call: params, meter: runtime.meter('report'), signal: runtime.signal };
            const reply = (replies[turn] ??= await runtime.models.callBorrowed(request));
            turn += 1;
            return reply;
          } catch (error) {
            if (error instanceof MusterError) halt.abort(error);
            throw error;
          }
        },
      },
    });
}

function ruledTools(
  runtime: Runtime,
  outcomes: Map<string, Promise<unknown>>,
  halt: AbortController,
): (tools: ToolSet | undefined) => ToolSet {
  const own: Runtime = { ...runtime, tools: [] };
  const make = requestsOf(own);
  let queue: Promise<unknown> = Promise.resolve();

  async function step(toolName: string, input: unknown, act: () => unknown): Promise<unknown> {
    halt.signal.throwIfAborted();
    const request = { toolName, input: z.json().parse(JSON.parse(JSON.stringify(input))) };
    own.tools = [
      hostedTool({ name: toolName, description: '' }, (asked, { callId }) =>
        resultOfCall(() => {
          if (!isDeepStrictEqual(asked, request.input)) throw new Error('It no longer wants this call.');
          const outcome = Promise.try(act).then(finalValue);
          outcomes.set(callId, outcome);
          return outcome;
        }),
      ),
    ];
    const [call] = await make([request]).catch((error: unknown) => {
      halt.abort(error);
      throw error;
    });
    const outcome = call && outcomes.get(call.id);
    if (outcome) return untilAborted(outcome, runtime.timeShort);
    throw new Error(call?.result?.output);
  }

  return (tools = {}) =>
    Object.fromEntries(
      Object.entries(tools).map(([name, tool]) => {
        const { execute } = tool;
        if (!execute) return [name, tool];
        const inTurn: ToolExecuteFunction<never, unknown, never> = (input, options) => {
          const result = queue.then(() => step(name, input, () => execute(input, options)));
          queue = result.catch(() => undefined);
          return result;
        };
        return [name, { ...tool, execute: inTurn }];
      }),
    );
}

function settingsOf({ settings }: SdkAgent): Settings {
  const parsed = z
    .custom<Settings>((value) => value instanceof Object && 'model' in value)
    .safeParse(settings);
  if (parsed.success) return parsed.data;
  throw new MusterError('Only a ToolLoopAgent can be metered, since other agents do not show their model.');
}

function modelObject(model: LanguageModel): Exclude<LanguageModel, string> {
  if (typeof model !== 'string') return model;
  throw new MusterError(
    `Give the agent a provider’s model rather than "${model}", so that it can be priced.`,
  );
}
