import { DOLLAR, MusterError, type Roster, totalOf } from '@muster/events';
import { z } from 'zod';
import { runTeamLocally } from '../local/local-team.ts';
import type { RunResult, TeamOptions, TeamProposal } from './api.ts';
import { checked, limitsShape } from './definitions.ts';
import { listenersOf, resultOf } from './results.ts';
import { callback, type Runner, watchersShape } from './run-agent.ts';

const optionsSchema = z
  .strictObject({ ...watchersShape, budget: limitsShape.budget.pick({ usd: true }), review: z.boolean() })
  .partial()
  .extend({ objective: z.string(), onProposal: callback });

export async function runTeam(runner: Runner, options: TeamOptions): Promise<RunResult> {
  checked(optionsSchema, options, 'The options');
  if (runner.isolation !== 'in-process') throw new MusterError('A team runs only with in-process isolation.');
  const { project } = runner.library;
  const tree = await runner.track(options.signal, (signal) =>
    runTeamLocally(project, {
      ...listenersOf(options),
      team: { objective: options.objective },
      budgetUsd: options.budget?.usd,
      review: options.review,
      signal,
      async onProposal({ revision, problem }) {
        // The same answer would only meet the same refusal.
        if (problem) throw new MusterError(problem);
        const answer = await options.onProposal(proposalOf(revision.roster));
        return typeof answer === 'string'
          ? { kind: 'revise', text: answer }
          : { kind: answer ? 'accept' : 'cancel' };
      },
    }),
  );
  return resultOf(project.engine.operator.home, tree);
}

function proposalOf(roster: Roster): TeamProposal {
  return {
    specialists: roster.specialists.map(({ name, responsibility, model, agent, after, ceiling }) => ({
      role: name,
      task: responsibility,
      model: model.model,
      tools: agent.tools,
      after,
      usd: ceiling / DOLLAR,
    })),
    totalUsd: totalOf(roster) / DOLLAR,
  };
}
