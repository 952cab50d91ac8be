import { z } from 'zod';
import { microsSchema } from './charge.ts';
import { amountTo } from './kindred-tools.ts';
import { thinkingLevelSchema } from './model-choice.ts';

export const ruleSchema = z.object({
  /** One of Muster's tool names, or `*`. */
  tool: z.string(),
  /** Matched against the call's target: a path, or each simple command of a shell line. */
  pattern: z.string(),
  effect: z.enum(['allow', 'ask', 'deny']),
});
export type Rule = z.infer<typeof ruleSchema>;

/** Within a layer the last matching rule wins. Across layers the strictest does, so none can loosen another. */
export const ruleLayersSchema = z.array(z.array(ruleSchema));
export type RuleLayers = z.infer<typeof ruleLayersSchema>;

/** The most tokens that a run may use, with all that it starts. */
export const tokenCeilingsSchema = z
  .strictObject({ input: z.int().positive(), output: z.int().positive(), total: z.int().positive() })
  .partial();
export type TokenCeilings = z.infer<typeof tokenCeilingsSchema>;

const codeFileSchema = z.object({ path: z.string(), code: z.string() });
export type CodeFile = z.infer<typeof codeFileSchema>;

export const agentDefinitionSchema = z.object({
  /** The handle that people type, in lower case. */
  name: z.string(),
  displayName: z.string(),
  aliases: z.array(z.string()),
  description: z.string(),
  prompt: z.string(),
  path: z.string(),
  scope: z.enum(['registered', 'repository', 'organisation', 'user', 'built-in']),
  tools: z.array(z.string()),
  rules: ruleLayersSchema,
  /** Tiers, ids or display names as the file gave them, most wanted first. */
  models: z.array(z.string()),
  thinking: thinkingLevelSchema.optional(),
  maxSteps: z.int().positive().optional(),
  maxOutputTokens: z.int().positive().optional(),
  maxCost: microsSchema.optional(),
  tokenCeilings: tokenCeilingsSchema.optional(),
  /** A cheaper model to drop to before the cost ceiling. */
  fallbackModel: z.string().optional(),
  timeoutMs: z.int().positive().optional(),
  /** Code that works in place of the model's loop: a folder's files, or the key of an AI SDK agent in this process. */
  program: z.union([z.object({ files: z.array(codeFileSchema) }), z.object({ key: z.string() })]).optional(),
  /** What an agent that calls it must have, as a tool or among its `capabilities`. */
  requiredCapabilities: z.array(z.string()).optional(),
  capabilities: z.array(z.string()).optional(),
  /** CI's failing command is run before it starts, and it works on the commit that is to blame. */
  reproduce: z.boolean().optional(),
  /** Whom it may delegate to. Absent means anyone. */
  agents: z.array(z.string()).optional(),
  callableByPeople: z.boolean(),
  callableByAgents: z.boolean(),
  /** JSON Schemas, for an agent that takes or gives typed values. */
  input: z.record(z.string(), z.json()).optional(),
  output: z.record(z.string(), z.json()).optional(),
});
export type AgentDefinition = z.infer<typeof agentDefinitionSchema>;

/** Only such an agent publishes changes. What a shell alone leaves behind is thrown away. */
export function changesFiles(agent: AgentDefinition): boolean {
  return amountTo(agent.tools, 'edit') || amountTo(agent.tools, 'write');
}

export function runsCommands(agent: AgentDefinition): boolean {
  return amountTo(agent.tools, 'bash');
}

/** One of Muster's own, which has no file. Only Muster can start it, unless `fields` say otherwise. */
export function internalAgent(
  fields: Pick<AgentDefinition, 'name' | 'displayName' | 'description'> & Partial<AgentDefinition>,
): AgentDefinition {
  return {
    aliases: [],
    prompt: '',
    path: 'built-in',
    scope: 'built-in',
    tools: [],
    rules: [],
    models: [],
    agents: [],
    callableByPeople: false,
    callableByAgents: false,
    ...fields,
  };
}
