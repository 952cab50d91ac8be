import { priceSchema } from '@muster/budget';
import { permissionsSchema } from '@muster/registry';
import { z } from 'zod';
import { commitSchema } from './commit.ts';
import { mcpServersSchema } from './mcp-server.ts';
import { ruleSchema } from './rule.ts';
import {
  count,
  dollars,
  dollarsOrUnlimited,
  duration,
  durationOrUnlimited,
  flag,
  plainValue,
  size,
  strings,
  thinkingLevel,
} from './values.ts';

const limits = {
  max_cost: dollars.describe('The cost ceiling of a run, with its children and review.'),
  team_cost: dollars.describe('The cost ceiling of a team.'),
  daily_cost: dollars.describe('The ceiling for a repository in a UTC day.'),
  timeout: duration.describe('The time ceiling of a run.'),
  command_timeout: duration.describe('The time ceiling of one command.'),
  max_steps: count.pipe(z.int().min(1)).describe('The most steps that a run can be extended to.'),
  parallel: count.pipe(z.int().min(1).max(8)).describe('How many children of one run or team work at once.'),
  retention: duration.describe('How long a run keeps its step detail, and an undecided one its branch.'),
};

export type Limits = { [Name in keyof typeof limits]: number };

const hosts = strings.pipe(
  z.array(z.string().regex(/^[^\s/]+$/, 'expected a host such as docs.python.org, not a URL')),
);

const service = z.union(
  [
    z.string().transform((name) => ({ name })),
    z.strictObject({ name: z.string(), command: z.string().optional(), port: count.optional() }),
  ],
  'expected a name such as postgres, or a map with name, command and port',
);

/** `.github/muster.yml`. */
export const repositorySettingsSchema = z
  .strictObject({
    ...limits,
    max_cost: dollarsOrUnlimited.describe(
      `${limits.max_cost.description} \`unlimited\` is the operator’s maximum.`,
    ),
    timeout: durationOrUnlimited.describe(
      `${limits.timeout.description} \`unlimited\` is the operator’s maximum.`,
    ),
    model: z.string().describe('The model or tier for agents that name none.'),
    thinking_level: thinkingLevel.describe('The thinking level for agents that name none.'),
    review: flag.describe('Whether each result is reviewed.'),
    review_model: z.string().describe('The reviewer’s model.'),
    required_role: z.enum(['write', 'maintain', 'admin']).describe('The least role that may command Muster.'),
    permissions: permissionsSchema.describe('Allow, ask and deny rules for every agent.'),
    default_tools: z.enum(['core', 'read-only']).describe('What an agent that lists no tools gets.'),
    agent_dirs: strings.describe('The folders that hold agent files, nearest first.'),
    setup: z
      .union(
        [strings, z.literal(false).transform((): string[] => [])],
        'expected a command, a list of them, or false',
      )
      .describe('Commands that install dependencies, in place of those chosen from the lockfile.'),
    build: strings.describe('Commands that run on every checkout, after set-up.'),
    verify: strings.describe('Commands that prove a change when CI names none.'),
    env: z
      .record(z.string().regex(/^[A-Za-z_]\w*$/), plainValue)
      .describe('Plain variables for every command.'),
    services: z.array(service).describe('Servers to start on the sandbox’s own loopback.'),
    commit: commitSchema.describe('The message and sign-off of Muster’s commits.'),
    on: z
      .array(ruleSchema, 'expected a list of rules, each starting with a dash')
      .describe('Rules that start an agent on a failed check or a label.'),
    on_daily_cost: dollars.describe('The ceiling for all runs that rules start in a UTC day.'),
  })
  .partial();

export type RepositorySettings = z.output<typeof repositorySettingsSchema>;

/** `$MUSTER_HOME/muster.yml`: defaults for every repository, and what only the operator decides. */
export const operatorSettingsSchema = z
  .strictObject({
    ...repositorySettingsSchema.shape,
    ...limits,
    maximums: z
      .strictObject(limits)
      .partial()
      .describe('The most that a repository, agent or comment can choose.'),
    owners: strings.describe('The accounts whose repositories may spend. By default, the App’s owner.'),
    sandbox: z
      .strictObject({ memory: size, processes: count.pipe(z.int().min(1)), disk: size, output: size })
      .partial()
      .describe('The most that one command may use.'),
    monthly_cost: dollars.describe('The ceiling for an installation in a UTC month.'),
    runs_at_once: count.pipe(z.int().min(1)).describe('How many runs one worker carries at once.'),
    tiers: z
      .partialRecord(z.enum(['fast', 'default', 'reasoning']), z.string())
      .describe('The model of each tier.'),
    prices: z.record(z.string(), priceSchema).describe('Dollars a million tokens, by provider/id.'),
    fallbacks: z.record(z.string(), z.string()).describe('The model to use when another’s provider is down.'),
    providers: z
      .record(z.string(), z.strictObject({ base_url: z.url(), api_key_env: z.string().optional() }))
      .describe('OpenAI-compatible servers, by the name that model ids start with.'),
    private_hosts: strings.describe('Private addresses that set-up may reach.'),
    web: z
      .strictObject({
        searxng_url: z
          .url({ protocol: /^https?$/ })
          .describe('A SearXNG server, to search in place of a provider.'),
        allowed_hosts: hosts.describe('Hosts that agents may read without asking, such as *.python.org.'),
        private_hosts: hosts.describe('Hosts, or host:port, that agents may read although they are private.'),
      })
      .partial()
      .describe('How agents search and read the web.'),
    images: z
      .strictObject({
        model: z.string().describe('The provider/id that makes images.'),
        price: dollars.describe('What one image costs, for a model with no published price.'),
      })
      .partial()
      .describe('How agents generate images.'),
    mcp_servers: mcpServersSchema.describe('MCP servers, whose tools agents name as server/tool.'),
    registries: z
      .array(z.strictObject({ url: z.url(), token_env: z.string(), repositories: strings }))
      .describe('Private package registries, and the repositories that may use their credentials.'),
  })
  .partial();

export type OperatorSettings = z.output<typeof operatorSettingsSchema>;

/** For editors, by the name of the file that each is shipped in. */
export function settingsJsonSchemas(): Record<string, object> {
  const options = { io: 'input' } as const;
  return {
    'muster.schema.json': z.toJSONSchema(
      repositorySettingsSchema.meta({ title: 'A repository’s muster.yml' }),
      options,
    ),
    'operator.schema.json': z.toJSONSchema(
      operatorSettingsSchema.meta({ title: 'The operator’s muster.yml' }),
      options,
    ),
  };
}
