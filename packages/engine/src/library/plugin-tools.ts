import { messageOf, MusterError, type ToolResult, untilAborted } from '@muster/events';
import { isKnownTool } from '@muster/registry';
import type { Tool, ToolContext } from '@muster/runner';
import { outsideResult } from '@muster/tools';
import { asSchema, type FlexibleSchema, type ToolExecuteFunction } from 'ai';
import { z } from 'zod';
import { checked } from './definitions.ts';

const NAME = /^[a-z][\w-]{0,63}$/i;

const toolSchema = z.object({
  description: z.string().default(''),
  inputSchema: z.custom<FlexibleSchema>((value) => value instanceof Object, 'expected a schema'),
  execute: z.custom<ToolExecuteFunction<unknown, unknown, object>>(
    (value) => typeof value === 'function',
    'expected a function',
  ),
  needsApproval: z.literal(false, 'have it asked for with a rule under `permissions` instead').optional(),
});

export function pluginTool(name: string, given: unknown): HostedTool {
  if (!NAME.test(name) || isKnownTool(name)) {
    throw new MusterError(
      `A tool cannot be called ${name}. Choose up to 64 letters, digits, - and _ that agent files do not use for a tool of Muster’s.`,
    );
  }
  const { description, inputSchema, execute } = checked(toolSchema, given, `The tool ${name}`);
  const schema = asSchema(inputSchema);
  const json = checked(
    z.looseObject({ type: z.literal('object') }),
    schema.jsonSchema,
    `The input of ${name}`,
  );
  return hostedTool({ name, description, inputSchema: json }, (input, { callId, signal }) =>
    resultOfCall(async () => {
      const parsed = (await schema.validate?.(input)) ?? { success: true, value: input };
      if (!parsed.success) throw parsed.error;
      const options = { toolCallId: callId, abortSignal: signal, messages: [], context: {} };
      return finalValue(await execute(parsed.value, options));
    }),
  );
}

export interface HostedTool extends Tool {
  call(input: unknown, context: Pick<ToolContext, 'callId' | 'signal'>): Promise<ToolResult>;
}

/** Someone else's function, which checks its own arguments. It may do anything, so it is never repeated. */
export function hostedTool(
  described: Pick<Tool, 'name' | 'description' | 'inputSchema'>,
  call: HostedTool['call'],
): HostedTool {
  return {
    ...described,
    input: z.json(),
    effect: 'execute',
    target: (input) => JSON.stringify(input),
    call,
    execute: (input, context) => untilAborted(call(input, context), context.signal),
  };
}

export async function resultOfCall(act: () => Promise<unknown>): Promise<ToolResult> {
  try {
    const value = await act();
    return outsideResult(typeof value === 'string' ? value : JSON.stringify(value ?? null), false);
  } catch (error) {
    return outsideResult(messageOf(error), true);
  }
}

/** An AI SDK tool may yield its progress before its result. */
export async function finalValue(value: unknown): Promise<unknown> {
  return isAsyncIterable(value) ? (await Array.fromAsync(value)).at(-1) : value;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return value instanceof Object && Symbol.asyncIterator in value;
}
