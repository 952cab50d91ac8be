import { z } from 'zod';
import { agentDefinitionSchema, ruleLayersSchema, tokenCeilingsSchema } from './agent.ts';
import { changeSchema } from './change.ts';
import { microsSchema } from './charge.ts';
import { modelChoiceSchema, thinkingLevelSchema } from './model-choice.ts';
import { projectSchema } from './project.ts';
import { DAY_MS } from './time.ts';

/** The settings as they stood when a run was asked for. Its children work under the same ones. */
const policySchema = z.object({
  cost: microsSchema,
  maxCost: microsSchema,
  teamCost: microsSchema,
  repositoryDayCost: microsSchema,
  installationMonthCost: microsSchema,
  /** Set for a run that a rule started. Such runs share it, so they cannot use up the day for people. */
  ruleDayCost: microsSchema.optional(),
  timeMs: z.int(),
  maxTimeMs: z.int(),
  commandTimeMs: z.int(),
  maxSteps: z.int(),
  parallel: z.int(),
  retentionMs: z.int().default(30 * DAY_MS),
  review: z.boolean(),
  reviewModel: z.string().optional(),
  model: z.string().optional(),
  thinking: thinkingLevelSchema.optional(),
  rules: ruleLayersSchema,
  /** Where agent files live. Changes there are held back. */
  agentDirs: z.array(z.string()),
  project: projectSchema,
});
export type Policy = z.infer<typeof policySchema>;

/** The commit of a run that has no files to work on. */
export const NO_COMMIT = '0'.repeat(40);

const sourceSchema = z.object({
  /** Names the mirror, the set-up cache and the daily ceiling. Stays the same when a repository is renamed. */
  repository: z.string(),
  /** Whose monthly ceiling pays. A local checkout has none, and no daily one either. */
  installation: z.string().optional(),
  commit: z.string(),
  /** The head and the base, when `commit` is their merge, which a child's parent made. */
  mergeOf: z.tuple([z.string(), z.string()]).optional(),
  /** The tip of the branch that a pull request targets. */
  base: z.string().optional(),
  /** Set for a fork's code, which shares nothing that it installs and is never pushed. */
  fork: z.string().optional(),
});
export type Source = z.infer<typeof sourceSchema>;

/** Everything that a worker needs to carry out a run. Fixed when the run is queued. */
export const runSpecSchema = z.object({
  id: z.string(),
  role: z.enum(['agent', 'child', 'reviewer', 'team', 'planner', 'specialist']),
  agent: agentDefinitionSchema,
  task: z.string(),
  /** Checked against the agent's `input`. */
  input: z.json().optional(),
  /** It is to split its work among children on its own model. */
  ultra: z.boolean().optional(),
  instructions: z.string().optional(),
  requestedBy: z.string(),
  /** For a team that an agent proposed: that agent's powers. Its rules are in the policy. */
  proposedBy: agentDefinitionSchema.pick({ name: true, tools: true, agents: true }).optional(),
  /** The conversation that it belongs to. */
  thread: z.string(),
  source: sourceSchema,
  /** Work that is in the workspace from the start: an earlier run's, or a parent's. */
  startFrom: changeSchema.optional(),
  /** Where its change is published. A follow-up keeps the branch of the run that it follows. */
  branch: z.string(),
  /** The run whose transcript this one continues. */
  follows: z.string().optional(),
  /** Nearest first. Each one's ceiling also bounds this run. */
  ancestors: z.array(
    z.object({ id: z.string(), ceiling: microsSchema, tokens: tokenCeilingsSchema.optional() }),
  ),
  model: modelChoiceSchema,
  ceiling: microsSchema,
  timeMs: z.int(),
  policy: policySchema,
  /** Where the request came from. Only the host that wrote it reads it. */
  origin: z.json(),
});
export type RunSpec = z.infer<typeof runSpecSchema>;

/** Whether it is a run in its own right, whose change people decide on. */
export function isRoot({ role }: Pick<RunSpec, 'role'>): boolean {
  return role === 'agent' || role === 'team';
}

/** The most steps that it can take, however well it gets on. */
export function stepLimitOf({ agent, policy }: RunSpec): number {
  return Math.min(agent.maxSteps ?? Infinity, policy.maxSteps);
}

/** The run that started its whole tree, which may be itself. */
export function rootIdOf({ id, ancestors }: RunSpec): string {
  return ancestors.at(-1)?.id ?? id;
}
