import { randomUUID } from 'node:crypto';
import { type AgentDefinition, MusterError } from '@muster/events';
import { z } from 'zod';
import type { Agent, AgentTool, RunOptions, RunResult, SdkAgent, TypedToolOptions } from './api.ts';
import { checked, limitsShape, restricted, zodSchema } from './definitions.ts';
import { callback, resolveAgent, runAgent, runDefinition, type Runner } from './run-agent.ts';
import { describeSdkAgent, sdkProgram } from './sdk-agent.ts';

const promptSchema = z.object({
  prompt: z.string().min(1).describe('The whole task. The agent sees nothing else of this conversation.'),
});

const optionsSchema = z
  .strictObject({
    ...limitsShape,
    description: z.string(),
    review: z.boolean(),
    input: zodSchema,
    prompt: callback,
    onEvent: callback,
    onQuestion: callback,
    onResult: callback,
  })
  .partial();

type Options = Partial<TypedToolOptions<unknown>>;
type Request = Omit<RunOptions, 'agent'>;

interface Callee {
  definition: AgentDefinition;
  /** For an agent that declares one. */
  input?: z.ZodType;
  run(request: Request): Promise<RunResult>;
}

export function asTool(
  runner: Runner,
  agent: string | Agent | SdkAgent,
  options: Options = {},
): AgentTool<unknown> {
  checked(optionsSchema, options, 'The options');
  const { description, input: schema, prompt, onResult, ...shared } = options;
  const callee = isSdkAgent(agent) ? sdkCallee(runner, agent, options) : ownCallee(runner, agent);
  const { definition } = callee;

  function requestFor(input: unknown): Request {
    if (prompt) return { task: prompt(input) };
    if (callee.input) return { input };
    return { task: schema ? JSON.stringify(input) : promptSchema.parse(input).prompt };
  }

  return {
    description: description ?? (definition.description || `Gives a task to ${definition.name}.`),
    inputSchema: schema ?? callee.input ?? promptSchema,
    async execute(input, { abortSignal } = {}) {
      const result = await callee.run({ ...shared, ...requestFor(input), signal: abortSignal });
      onResult?.(result);
      const { id, status, detail, report, change } = result;
      if (status !== 'completed')
        throw new MusterError(`${definition.name} did not finish. ${detail}\n\n${report}`);
      const note =
        change && `[Its change to ${change.files.join(', ')} is in run ${id}, and has not been applied.]`;
      return note ? `${report}\n\n${note}` : report;
    },
  };
}

function ownCallee(runner: Runner, agent: string | Agent): Callee {
  const definition = resolveAgent(runner.library, agent);
  return {
    definition,
    // Not the agent's own zod schema, whose transforms the SDK would apply before the run checks the value.
    input: definition.input && z.fromJSONSchema(definition.input),
    run: (request) => runAgent(runner, { ...request, agent }),
  };
}

function sdkCallee(runner: Runner, agent: SdkAgent, limits: Options): Callee {
  const { project, programs } = runner.library;
  if (runner.isolation !== 'in-process')
    throw new MusterError(
      'An AI SDK agent is code in this process, so it runs only with in-process isolation.',
    );
  if (limits.budget?.fallbackModel)
    throw new MusterError('An AI SDK agent chooses its own model, so it can have no `fallbackModel`.');

  const { model, tools } = describeSdkAgent(agent);
  const bare = { name: agent.id ?? 'agent', prompt: '', tools: [], models: [model] };
  const definition = restricted(project.configuration.registry.define(bare), limits, tools);
  return {
    definition,
    async run(request) {
      const key = randomUUID();
      programs.set(key, sdkProgram(agent));
      return runDefinition(runner, { ...definition, program: { key } }, request).finally(() =>
        programs.delete(key),
      );
    },
  };
}

function isSdkAgent(agent: string | Agent | SdkAgent): agent is SdkAgent {
  return agent instanceof Object && 'version' in agent;
}
