import {
  type AgentDefinition,
  messageOf,
  MusterError,
  type Rule,
  thinkingLevelSchema,
  toMicros,
} from '@muster/events';
import { isKnownTool, namesTool, permissionsSchema, type Registry } from '@muster/registry';
import { z } from 'zod';
import type { Agent, Limits } from './api.ts';

const count = z.int().positive();
const effect = z.enum(['allow', 'ask', 'deny']);
const names = z.array(z.string());
export const zodSchema = z.instanceof(z.ZodType, { error: 'expected a zod 4 schema' });

/** Options are strict throughout, since a misspelt ceiling or rule would otherwise be no ceiling or rule. */
export const limitsShape = {
  budget: z
    .strictObject({
      usd: z.number().min(0.000_001),
      inputTokens: count,
      outputTokens: count,
      totalTokens: count,
      fallbackModel: z.string(),
    })
    .partial(),
  timeMs: count,
  permissions: z.record(z.string(), z.union([effect, z.record(z.string(), effect)])),
};

const agentSchema = z
  .strictObject({
    ...limitsShape,
    description: z.string(),
    tools: names,
    agents: names,
    model: z.string(),
    thinking: thinkingLevelSchema,
    maxSteps: count,
    maxOutputTokens: count,
    input: zodSchema,
    output: zodSchema,
    requiredCapabilities: names,
    capabilities: names,
  })
  .partial()
  .extend({ name: z.string(), prompt: z.string() });

export function checked<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new MusterError(`${what} cannot be used.\n${z.prettifyError(parsed.error)}`);
}

export function definitionOf(registry: Registry, agent: Agent): AgentDefinition {
  const {
    budget,
    timeMs,
    permissions,
    model,
    input,
    output,
    tools = [],
    ...same
  } = checked(agentSchema, agent, 'The agent');
  const definition = registry.define({
    ...same,
    tools,
    models: model ? [model] : [],
    maxCost: budget?.usd && toMicros(budget.usd),
    timeoutMs: timeMs,
    input: input && jsonSchemaOf(input),
    output: output && jsonSchemaOf(output),
  });
  const missing = tools.filter(
    (name) => !name.includes('*') && !definition.tools.some((tool) => namesTool(name, tool)),
  );
  if (missing.length === 0) return restricted(definition, { budget, permissions });
  throw new MusterError(
    `${same.name} lists tools that do not exist: ${missing.join(', ')}. Register a tool’s plugin before its agents.`,
  );
}

/** With all of the limits but dollars and time, which a run takes as options. `ownTools` are named as they are. */
export function restricted(
  agent: AgentDefinition,
  { budget = {}, permissions = {} }: Limits,
  ownTools: string[] = agent.tools.filter((tool) => !isKnownTool(tool)),
): AgentDefinition {
  const { inputTokens, outputTokens, totalTokens, fallbackModel = agent.fallbackModel } = budget;
  const { input, output, total } = agent.tokenCeilings ?? {};
  const layer = Object.entries(permissions).flatMap(([tool, value]): Rule[] => {
    if (!ownTools.includes(tool)) return checked(permissionsSchema, { [tool]: value }, 'A rule');
    const patterns = Object.entries(typeof value === 'string' ? { '*': value } : value);
    return patterns.map(([pattern, effect]) => ({ tool, pattern, effect }));
  });
  return {
    ...agent,
    fallbackModel,
    tokenCeilings: {
      input: inputTokens ?? input,
      output: outputTokens ?? output,
      total: totalTokens ?? total,
    },
    rules: layer.length > 0 ? [...agent.rules, layer] : agent.rules,
  };
}

function jsonSchemaOf(schema: z.ZodType): AgentDefinition['input'] {
  try {
    const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io: 'input' });
    return z.record(z.string(), z.json()).parse(described);
  } catch (error) {
    throw new MusterError(`An agent’s input and output must be JSON values. ${messageOf(error)}.`);
  }
}
