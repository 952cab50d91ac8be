import { isDeepStrictEqual } from 'node:util';
import { formatDollars } from '@muster/budget';
import {
  describeEnding,
  formatDuration,
  paragraphs,
  plural,
  type RunState,
  type RunTree,
  timeUsed,
  totalCost,
} from '@muster/events';
import { type Standing, standingsOf } from '@muster/team-planner';
import { box } from '../views/boxes.ts';
import { code, dotted, folded, table } from '../views/markup.ts';
import { costLine, currentActivity } from '../views/progress.ts';
import { reportOf } from '../views/report.ts';
import type { Scene } from '../views/scene.ts';
import { objective } from './card.ts';

const LONGEST_UNFOLDED_REPORT = 1500;
const FILES_NAMED = 2;
const BAR_CELLS = 10;

const MARKS: Record<Standing['status'], string> = {
  waiting: '⚪',
  ready: '⚪',
  working: '⏳',
  done: '✅',
  failed: '❌',
  skipped: '⏭️',
};

/** Has no boxes: an edit of ours could wipe out a tick. */
export function teamProgress(tree: RunTree, scene: Scene): string {
  const { state } = tree;
  const standings = standingsOf(tree);
  const done = standings.filter(({ status }) => status === 'done').length;
  const failed = standings.find(({ status }) => status === 'failed')?.specialist.name;
  const activity = state.phase === 'working' && !state.stoppedBy ? 'is at work' : currentActivity(state);
  return paragraphs(
    dotted(`⏳ **Team** ${activity}`, `${done} of ${plural(standings.length, 'specialist')} done`),
    objective(state.spec),
    standingsTable(tree, scene),
    resolvedConflicts(state),
    failed && `\`/muster retry ${failed}\` runs it again, within the same total.`,
    `<sub>${dotted(formatDuration(timeUsed(tree)), `${spendingBar(tree)} ${costLine(tree)}`, `run ${code(state.id)}`, '`/muster stop` ends it')}</sub>`,
  );
}

/** Stands where an agent's report does in the result. */
export function teamAccount(tree: RunTree, scene: Scene, room: number): string {
  const { state } = tree;
  if (!state.team?.acceptance) return objective(state.spec);
  const report = reportOf(state, scene, room, scene.publication.receipt?.url);
  const isLong = (state.result?.report.length ?? 0) > LONGEST_UNFOLDED_REPORT;
  return paragraphs(
    objective(state.spec),
    standingsTable(tree, scene),
    isLong ? folded('What the specialists report', report) : report,
    resolvedConflicts(state),
  );
}

export function retryBoxes(tree: RunTree): string | undefined {
  const { supersededBy, decision, result } = tree.state;
  if (supersededBy) return result?.change ? undefined : `Run ${code(supersededBy)} has taken this team over.`;
  if (decision && decision.kind !== 'keep') return undefined;
  return standingsOf(tree)
    .filter(({ status }) => status === 'failed')
    .map(({ specialist: { name } }) =>
      box(`retry-${name}`, `**Retry ${name}**, or type \`/muster retry ${name}\``),
    )
    .join('\n');
}

function standingsTable(tree: RunTree, scene: Scene): string {
  const rows = standingsOf(tree).map((standing) => {
    const { specialist, status, run } = standing;
    return [
      `${MARKS[status]} **${specialist.name}**`,
      describeStanding(standing, scene),
      code(specialist.model.model.replace(/^[^/]*\//, '')),
      run ? formatDuration(timeUsed(run)) : '',
      run ? costLine(run) : `up to ${formatDollars(specialist.ceiling)}`,
    ];
  });
  return table(['Specialist', 'Status', 'Model', 'Time', 'Cost'], rows);
}

function describeStanding({ status, run, heldBy }: Standing, scene: Scene): string {
  if (status === 'ready') return 'is next';
  if (status === 'waiting') return `waits for ${heldBy.join(', ')}`;
  if (!run) return heldBy.length > 0 ? `skipped, as it needs ${heldBy.join(', ')}` : 'did not start';
  if (status === 'working') return currentActivity(run.state);
  return dotted(status === 'failed' && describeEnding(run.state), workOf(run.state, scene)) || 'reported';
}

/** A specialist's change holds its predecessors' too, so only the files that differ from theirs are named. */
function workOf({ result, spec }: RunState, { origin, branches }: Scene): string | undefined {
  if (!result?.change) return undefined;
  const { base, files } = result.change;
  const own = files.filter((file) => !spec.startFrom?.files.some((given) => isDeepStrictEqual(given, file)));
  const names =
    own.length > FILES_NAMED ? plural(own.length, 'file') : own.map(({ path }) => code(path)).join(', ');
  const url = `${origin.thread.repo.htmlUrl}/compare/${base}...${spec.branch}`;
  return dotted(`changed ${names || 'files'}`, branches?.includes(spec.branch) && `[branch](${url})`);
}

function resolvedConflicts({ team }: RunState): string {
  const resolved = team?.conflicts.filter(({ isResolved }) => isResolved) ?? [];
  return paragraphs(
    ...resolved.map(
      ({ role, paths }) =>
        `🔀 **Merge:** the change of ${role} met another in ${paths.slice(0, 5).map(code).join(', ')}, and an agent resolved the conflict.`,
    ),
  );
}

function spendingBar(tree: RunTree): string {
  const filled = Math.min(BAR_CELLS, Math.ceil((BAR_CELLS * totalCost(tree)) / tree.state.spec.ceiling));
  return '▰'.repeat(filled).padEnd(BAR_CELLS, '▱');
}
