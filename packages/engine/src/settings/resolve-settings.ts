import { DAY_MS, DOLLAR, MINUTE_MS, type Policy } from '@muster/events';
import { DEFAULT_COMMIT_MESSAGE } from './commit.ts';
import type { Rule } from './rule.ts';
import type { Limits, OperatorSettings, RepositorySettings } from './schema.ts';

const DEFAULTS: Limits = {
  max_cost: 2 * DOLLAR,
  team_cost: 5 * DOLLAR,
  daily_cost: 25 * DOLLAR,
  timeout: 30 * MINUTE_MS,
  command_timeout: 10 * MINUTE_MS,
  max_steps: 100,
  parallel: 3,
  retention: 30 * DAY_MS,
};

const MAXIMUMS: Limits = {
  max_cost: 10 * DOLLAR,
  team_cost: 25 * DOLLAR,
  daily_cost: 100 * DOLLAR,
  timeout: 120 * MINUTE_MS,
  command_timeout: 60 * MINUTE_MS,
  max_steps: 500,
  parallel: 8,
  retention: 365 * DAY_MS,
};

/** What holds for one repository, once its file is laid over the operator's. */
export interface Settings {
  policy: Policy;
  requiredRole: NonNullable<RepositorySettings['required_role']>;
  defaultTools: NonNullable<RepositorySettings['default_tools']>;
  mcpServers: string[];
  commit: { template: string; signOff: boolean | string };
  on: Rule[];
  ruleDayCost: number;
}

export function resolveSettings(operator: OperatorSettings, repository: RepositorySettings): Settings {
  const chosen = { ...operator, ...repository };
  const maximum = (name: keyof Limits): number =>
    operator.maximums?.[name] ?? Math.max(MAXIMUMS[name], operator[name] ?? 0);
  const limit = (name: keyof Limits): number => Math.min(chosen[name] ?? DEFAULTS[name], maximum(name));
  const [nearest = [], ...further] = [repository.permissions, operator.permissions].filter(
    (layer) => layer !== undefined,
  );
  // They go first, so that any rule on the same host wins.
  const allowedHosts = (operator.web?.allowed_hosts ?? []).map((pattern) => ({
    tool: 'web_fetch',
    pattern,
    effect: 'allow' as const,
  }));

  return {
    requiredRole: chosen.required_role ?? 'write',
    defaultTools: chosen.default_tools ?? 'core',
    mcpServers: Object.keys(operator.mcp_servers ?? {}),
    commit: {
      template: repository.commit?.message ?? operator.commit?.message ?? DEFAULT_COMMIT_MESSAGE,
      signOff: repository.commit?.sign_off ?? operator.commit?.sign_off ?? false,
    },
    on: chosen.on ?? [],
    ruleDayCost: chosen.on_daily_cost ?? 5 * DOLLAR,
    policy: {
      cost: limit('max_cost'),
      maxCost: maximum('max_cost'),
      teamCost: limit('team_cost'),
      repositoryDayCost: limit('daily_cost'),
      installationMonthCost: operator.monthly_cost ?? 200 * DOLLAR,
      timeMs: limit('timeout'),
      maxTimeMs: maximum('timeout'),
      commandTimeMs: limit('command_timeout'),
      maxSteps: limit('max_steps'),
      parallel: limit('parallel'),
      retentionMs: limit('retention'),
      review: chosen.review ?? true,
      reviewModel: chosen.review_model,
      model: chosen.model,
      thinking: chosen.thinking_level,
      // Only the first layer can lift a default `ask`, and it is the nearest file's.
      rules: [[...allowedHosts, ...nearest], ...further],
      agentDirs: chosen.agent_dirs ?? ['.github/agents', '.claude/agents'],
      project: {
        setup: chosen.setup,
        build: chosen.build ?? [],
        verify: chosen.verify ?? [],
        env: { ...operator.env, ...repository.env },
        services: chosen.services ?? [],
      },
    },
  };
}
