import { openRevision, type RunState, totalOf } from '@muster/events';
import { isTwin } from '@muster/lifecycle';
import type { RunSummary } from '@muster/store';
import type { Project, Proposal, RunLine } from '../api.ts';

/** Each family as a tree under the run that a person started. */
export function linesOf(summaries: RunSummary[], projects: Project[]): RunLine[] {
  return [...Map.groupBy(summaries, ({ family }) => family).values()].flatMap((family) => {
    const [first] = family;
    const project = projects.find(({ key }) => key === first?.repository);
    return first && project ? [lineOf(first, family, project)] : [];
  });
}

export function lineOf(summary: RunSummary, family: RunSummary[], project: Project): RunLine {
  const children = family
    .filter(({ parent }) => parent === summary.id)
    .map((child) => lineOf(child, family, project));
  return {
    ...summary,
    // A child's change is its parent's to use, and nobody's to decide on.
    change: summary.parent ? undefined : summary.change,
    place: placeOf(summary, project),
    totalCost: children.reduce((sum, child) => sum + child.totalCost, summary.cost),
    canRetry: canRetry(summary, family),
    children,
  };
}

export function proposalOf(state: RunState | undefined): Proposal | undefined {
  const open = state && openRevision(state);
  if (!open) return undefined;
  const specialists = open.roster.specialists.map(({ name, responsibility, model, agent, ceiling }) => {
    return { name, responsibility, model: model.model, tools: agent.tools, ceiling };
  });
  return { revision: open.number, ceiling: totalOf(open.roster), specialists };
}

/** A team retries the specialists that did not finish. A twin's turn is a remark, not a task. */
export function canRetry({ id, role, agent, parent, endedAt }: RunSummary, family: RunSummary[]): boolean {
  if (parent || endedAt === undefined) return false;
  if (role !== 'team') return role === 'agent' && !isTwin({ name: agent });
  return family.some((run) => run.parent === id && run.role === 'specialist' && run.status !== 'completed');
}

/** GitHub sends an issue's address on to the pull request of that number. */
export function placeOf({ thread }: RunSummary, { name, url }: Project): RunLine['place'] {
  const number = /#(\d+)$/.exec(thread)?.[1];
  return url && number ? { name: `${name}#${number}`, url: `${url}/issues/${number}` } : { name };
}
