import { type Call, CheckoutFailed, MusterError, redactSecrets, type ToolResult } from '@muster/events';
import { z } from 'zod';
import { ask } from './ask-person.ts';
import { judge } from './permissions/index.ts';
import { rulesOf } from './rules.ts';
import type { Runtime } from './runtime.ts';
import type { Tool } from './tool.ts';

/** A call that may run, or the result that it gets instead. */
export type Admitted = { call: Call; target: string } & (
  | { tool: Tool; input: unknown; approved: string[] }
  | { result: ToolResult }
);

const INTERRUPTED =
  'Interrupted: Muster restarted during this call, and did not run it again. The files are as they were before it.';

export async function admitCall(runtime: Runtime, call: Call): Promise<Admitted> {
  const { toolName, input } = call.request;
  const tool = runtime.tools.find(({ name }) => name === toolName);
  if (!tool) {
    const names = runtime.tools.map(({ name }) => name).join(', ') || 'none';
    return {
      call,
      target: '',
      result: failure('no such tool', `There is no tool ${toolName}. You have: ${names}.`),
    };
  }

  const parsed = tool.input.safeParse(input);
  if (!parsed.success) {
    const problem = typeof input === 'string' ? 'They are not valid JSON.' : z.prettifyError(parsed.error);
    return {
      call,
      target: '',
      result: failure('bad arguments', `Bad arguments for ${toolName}. ${problem}`),
    };
  }

  const target = tool.target(parsed.data);
  const wasCutOff = call.target !== undefined && (tool.effect === 'write' || tool.effect === 'execute');
  if (wasCutOff) return { call, target, result: failure('interrupted', INTERRUPTED) };
  return { call, target, tool, input: parsed.data, ...(await permission(runtime, call, tool, parsed.data)) };
}

export function failure(outcome: string, output: string): ToolResult {
  return {
    status: 'failed',
    outcome: redactSecrets(outcome)
      .split(/\.\s|\n/, 1)
      .join('')
      .slice(0, 100),
    output,
  };
}

/** The call's denial, or else whichever of its subjects a person had to approve. */
async function permission(
  runtime: Runtime,
  call: Call,
  tool: Tool,
  input: unknown,
): Promise<{ result: ToolResult } | { approved: string[] }> {
  const target = tool.target(input);
  let subjects: string[];
  try {
    subjects = (await tool.subjects?.(input)) ?? [target];
  } catch (error) {
    if (error instanceof MusterError && !(error instanceof CheckoutFailed)) return denial(error.message);
    throw error;
  }

  const name = tool.listedAs ?? tool.name;
  const { effect, reason } = await judge(rulesOf(runtime.journal.state.spec), { tool: name, subjects });
  if (effect === 'allow') return { approved: [] };
  if (effect === 'deny') return denial(reason);

  const text = `May it use ${name}? ${reason}`;
  const answer = await ask(runtime, { callId: call.id, kind: 'approval', text, target });
  if (answer.approved) return { approved: subjects };
  return denial(`${reason} The answer from ${answer.by} was no.${answer.text ? ` ${answer.text}` : ''}`);
}

export function denial(reason: string): { result: ToolResult } {
  return { result: { status: 'denied', outcome: 'denied', output: `Denied. ${reason}` } };
}
