import type { TokenCeilings } from '@muster/events';
import { z } from 'zod';
import { permissionsSchema } from '../access/permissions-schema.ts';
import { deniedToolsSchema, toolsSchema } from '../access/tool-list.ts';
import { parseDollars, parseDuration } from '../quantities.ts';
import { foldName } from '../spelling.ts';
import type { Key } from './keys.ts';
import { countSchema, flagSchema, namesSchema, reading, textSchema } from './values.ts';

const PERMISSION_MODES = [
  'default',
  'manual',
  'auto',
  'acceptedits',
  'bypasspermissions',
  'dontask',
  'plan',
] as const;

const jsonSchemaSchema = z.record(z.string(), z.json(), 'Write a JSON Schema, such as `{type: object}`.');

/** Muster's own keys. Their descriptions are what editors show. */
const ownKeys = {
  name: textSchema.describe("The display name, and an alias. The handle is the file's stem."),
  description: textSchema.describe('What the agent does and when to call it.'),
  aliases: namesSchema.describe('Other names that call this agent.'),
  tools: toolsSchema.describe('The tools it may use: a list, a comma string, `all` or `read-only`.'),
  write: flagSchema.describe('false keeps it from editing files and running commands.'),
  permissions: permissionsSchema.describe('allow, ask or deny, by tool and pattern. The last match wins.'),
  agents: namesSchema.describe('Whom it may delegate to. An empty list means nobody.'),
  model: namesSchema.describe('fast, default, reasoning, inherit or a model id. A list is tried in order.'),
  thinking_level: z
    .union(
      [textSchema, z.boolean().transform((on) => (on ? 'medium' : 'off'))],
      'Write a level from off to max.',
    )
    .describe('off, minimal, low, medium, high, xhigh or max.'),
  max_turns: countSchema.describe('The most steps that a run may take.'),
  max_steps: countSchema.describe('The same as max_turns.'),
  max_output_tokens: countSchema.describe('The most tokens in one reply.'),
  max_cost: textSchema
    .transform(reading(parseDollars))
    .describe('The most that a run may cost, such as $0.50.'),
  token_ceiling: z
    .union(
      [
        countSchema.transform((total): TokenCeilings => ({ total })),
        z.strictObject({ input: countSchema, output: countSchema, total: countSchema }).partial(),
      ],
      'Write a number of tokens, or a map with input, output and total.',
    )
    .describe('The most tokens in a run, with its children: a total, or input, output and total.'),
  fallback_model: textSchema.describe('A cheaper model to drop to before the cost ceiling.'),
  required_capabilities: namesSchema.describe(
    'The tools or capabilities that an agent must have to call it.',
  ),
  capabilities: namesSchema.catch([]).describe('What it offers to agents that require capabilities.'),
  timeout: textSchema.transform(reading(parseDuration)).describe('The longest a run may take, such as 5m.'),
  reproduce: flagSchema.describe("true has CI's failing command run first, to find the commit to fix."),
  requires_env: namesSchema.describe('Environment variables without which the agent is skipped.'),
  input: jsonSchemaSchema.describe('A JSON Schema for the value that it takes.'),
  output: jsonSchemaSchema.describe('A JSON Schema for the value that it gives.'),
};

const dialectKeys = {
  display_name: textSchema,
  prompt: textSchema,
  allowed_tools: toolsSchema,
  disallowed_tools: deniedToolsSchema,
  read_only: flagSchema,
  permission_mode: textSchema
    .transform(foldName)
    .pipe(z.enum(PERMISSION_MODES, 'Write default, plan, dontAsk, acceptEdits or bypassPermissions.')),
  hooks: z.json(),
  mcp_servers: z.json(),
  github: z.json(),
  mode: textSchema.transform(foldName),
  kind: textSchema.refine(
    (kind) => foldName(kind) !== 'remote',
    'Muster does not call remote agents. Give it a prompt instead.',
  ),
  target: z.json(),
  model_policy: textSchema.refine(
    (policy) => foldName(policy) !== 'required',
    'Muster falls back when a model is unavailable, so it cannot keep to `required`. Remove the key.',
  ),
  user_invocable: flagSchema,
  disable_model_invocation: flagSchema,
  infer: flagSchema,
  disabled: flagSchema,
  enabled: flagSchema,
  timeout_mins: textSchema.transform(reading((minutes) => parseDuration(`${minutes}m`))),
};

export const headerSchema = z
  .object({ ...ownKeys, ...dialectKeys } satisfies Record<Key, z.ZodType>)
  .partial();
export type Header = z.infer<typeof headerSchema>;

/** Reports something about a key that does not stop the agent from working. */
export type Warn = (key: Key, message: string) => void;

export function agentJsonSchema(): Record<string, unknown> {
  const schema = z.looseObject({ ...ownKeys, tools: ownKeys.tools.nullable() }).partial();
  return z.toJSONSchema(schema.meta({ title: 'The header of a Muster agent file' }), { io: 'input' });
}
