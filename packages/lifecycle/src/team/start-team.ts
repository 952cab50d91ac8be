import { formatDollars } from '@muster/budget';
import { MusterError, type RunSpec } from '@muster/events';
import { plannerAgent, readObjective, teamAgent } from '@muster/team-planner';
import { planRun, type RunRequest } from '../start/plan-run.ts';
import type { Services } from '../services.ts';
import { queueRun } from '../start/start.ts';

export type TeamRequest = Omit<RunRequest, 'agent'> & Pick<RunSpec, 'proposedBy'>;

/** Has a team planned, and no more than that. Safe to repeat with the same id. */
export async function startTeam(services: Services, request: TeamRequest): Promise<RunSpec> {
  const spec = planTeam(services, request);
  await queueRun(services, spec);
  return spec;
}

/** The options' model and thinking level are the planner's. */
export function planTeam({ models }: Services, { options, task, ...request }: TeamRequest): RunSpec {
  const { teamCost } = request.policy;
  const { budget = teamCost, ...others } = options;
  if (budget > teamCost) {
    throw new MusterError(
      `A budget of ${formatDollars(budget)} is over the team ceiling of ${formatDollars(teamCost)}. Ask for less, or raise \`team_cost\` in the settings.`,
    );
  }
  const agent = { ...teamAgent, models: plannerAgent.models };
  const spec = planRun(models, { ...request, agent, task: readObjective(task), options: others });
  return { ...spec, role: 'team', ceiling: budget };
}
