import { formatDollars } from '@muster/budget';
import { listed, type Revision, type Roster, type RosterEdit, type RunSpec } from '@muster/events';

/** "mapper → builder + tester": those that can work at the same time are joined by a plus. */
export function describeOrder({ specialists }: Roster): string {
  const stages = new Map<string, number>();
  for (const { name, after } of specialists) {
    stages.set(name, Math.max(0, ...after.map((other) => stages.get(other) ?? 0)) + 1);
  }
  const names = Map.groupBy(stages.keys(), (name) => stages.get(name));
  return [...names.values()].map((stage) => stage.join(' + ')).join(' → ');
}

/** What made this revision, in a plain sentence. Nothing, for a first proposal. */
export function describeNews({ number, cause }: Revision): string | undefined {
  switch (cause.type) {
    case 'team_proposed':
      if (cause.problem) return `The team is unchanged, because the revision failed. ${cause.problem}`;
      return number > 1 ? 'The planner revised the team.' : undefined;
    case 'team_edited':
      return `${cause.by} ${listed(cause.edits.map(describeEdit)) || 'edited the card and left the team as it was'}.`;
    case 'team_edit_undone':
      return `An edit by ${cause.by} was undone. ${cause.reason}`;
  }
}

/** Where a team that an agent proposed could do more than that agent, in a sentence for each role. */
export function powersBeyondCaller({ proposedBy }: RunSpec, { specialists }: Roster): string[] {
  if (!proposedBy) return [];
  return specialists.flatMap(({ name, agent }) => {
    const gained = agent.tools.filter((tool) => !proposedBy.tools.includes(tool));
    return gained.length > 0
      ? [`${name} gets ${listed(gained)}, which ${proposedBy.name} does not have.`]
      : [];
  });
}

function describeEdit(edit: RosterEdit): string {
  if (edit.kind === 'limit') return `lowered ${edit.role} to ${formatDollars(edit.amount)}`;
  return `${edit.kind === 'remove' ? 'removed' : 'reworded'} ${edit.role}`;
}
