import { formatDollars } from '@muster/budget';
import {
  type AgentDefinition,
  latestRevision,
  type Micros,
  MusterError,
  type Roster,
  totalCost,
  totalOf,
} from '@muster/events';
import { judge, rulesOf } from '@muster/runner';
import {
  allowanceFor,
  faultsTask,
  overheadOf,
  plannerAgent,
  planningTask,
  readProposal,
  revisionTask,
} from '@muster/team-planner';
import { runChild } from '../children/children.ts';
import { treeOf } from '../logs.ts';
import { chooseModel } from '../start/plan-run.ts';
import type { Run } from '../run.ts';

type Outcome = { roster: Roster } | { problem: string };
type TaskFor = (purse: { together: Micros; each: Micros }) => string;

/** Logs a first proposal, or the revision that someone asked for. A revision that fails leaves the team as it was. */
export async function propose(run: Run): Promise<void> {
  const { state, journal } = run;
  const current = latestRevision(state)?.roster;
  if (current && !state.team?.isRevising) return;

  const outcome = await plan(run, current);
  if ('roster' in outcome) return journal.append({ type: 'team_proposed', roster: outcome.roster });

  const kept = current && { ...current, overhead: overheadOf(state.spec.ceiling, await planningCost(run)) };
  if (!kept || totalOf(kept) > state.spec.ceiling) throw new MusterError(outcome.problem);
  await journal.append({ type: 'team_proposed', roster: kept, problem: outcome.problem });
}

/** Faults go back to the planner once. */
async function plan(run: Run, current: Roster | undefined): Promise<Outcome> {
  const { spec, team } = run.state;
  const note = team?.notes.at(-1);
  const round = `plan-${(team?.notes.length ?? 0) + 1}`;
  const agents = await reusableAgents(run);

  const first = await ask(run, round, agents, (purse) =>
    note && current ? revisionTask(note, current, purse) : planningTask(spec.task, agents, purse),
  );
  if (!('faults' in first)) return first;
  const second = await ask(run, `${round}-mended`, agents, (purse) => faultsTask(first.faults, purse));
  if (!('faults' in second)) return second;
  return { problem: `The planner’s proposal had faults twice. ${second.faults.join(' ')}` };
}

async function ask(
  run: Run,
  callId: string,
  agents: AgentDefinition[],
  taskFor: TaskFor,
): Promise<Outcome | { faults: string[] }> {
  const { state, services } = run;
  const { ceiling, policy, model, proposedBy } = state.spec;
  const allowance = allowanceFor(ceiling, await planningCost(run, callId));
  if (allowance.specialists <= 0)
    return { problem: `Too little of the team’s ${formatDollars(ceiling)} is left to plan with.` };

  const tools = plannerAgent.tools.filter((tool) => proposedBy?.tools.includes(tool) ?? true);
  const result = await runChild(run, {
    callId,
    role: 'planner',
    agent: { ...plannerAgent, tools },
    task: taskFor({ together: allowance.specialists, each: policy.cost }),
    follows: state.children.at(-1)?.childId,
    ceiling: allowance.planner,
    model,
  });
  const read = readProposal(result.report, {
    teamCeiling: ceiling,
    specialistCeiling: policy.cost,
    overhead: overheadOf(ceiling, await planningCost(run)),
    agents,
    chooseModel: (route, agent) => chooseModel(services.models, agent, policy, { model: route }, model),
  });
  // A planner that met a limit may still have written its proposal.
  if ('faults' in read)
    return result.detail ? { problem: `The planner could not finish. ${result.detail}` } : read;

  const verdict = await judge(rulesOf(state.spec), { tool: 'bash', subjects: [read.roster.command] });
  return verdict.effect === 'deny' ? { faults: [`command: ${verdict.reason}`] } : read;
}

async function reusableAgents({ site, state }: Run): Promise<AgentDefinition[]> {
  const allowed = state.spec.proposedBy?.agents;
  const { agents } = await site.registry();
  return agents.filter(
    ({ name, callableByAgents, input }) => callableByAgents && !input && (allowed?.includes(name) ?? true),
  );
}

/** Until a team is accepted, its only children are planners. */
async function planningCost({ services, state }: Run, before?: string): Promise<Micros> {
  const tree = await treeOf(services.store, state);
  const position = state.children.findIndex(({ callId }) => callId === before);
  return totalCost({ ...tree, children: position === -1 ? tree.children : tree.children.slice(0, position) });
}
