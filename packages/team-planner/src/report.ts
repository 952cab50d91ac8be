import { describeEnding, listed, type RunTree } from '@muster/events';
import { MENDER_CALL } from './agents.ts';
import { standingsOf } from './schedule.ts';

/** The specialists' own reports under their names. No model writes it, so it costs nothing and adds nothing. */
export function teamReport(tree: RunTree): string {
  const sections = standingsOf(tree).flatMap(({ specialist, run }) =>
    run?.state.result && run.state.steps > 0 ? [`#### ${specialist.name}\n\n${run.state.result.report}`] : [],
  );
  const mender = tree.children[tree.state.children.findIndex(({ callId }) => callId === MENDER_CALL)]?.state;
  if (mender?.result?.reason === 'done') sections.push(`#### After review\n\n${mender.result.report}`);
  return sections.join('\n\n') || 'No specialist got to write a report.';
}

/** A sentence for each part of the job that the merged result lacks. */
export function whatFellShort(tree: RunTree): string[] {
  const standings = standingsOf(tree);
  const failures = standings.flatMap(({ specialist, status, run }) =>
    run && status === 'failed'
      ? [`${specialist.name} ${describeEnding(run.state)}. ${run.state.result?.detail ?? ''}`.trim()]
      : [],
  );
  const conflicts = (tree.state.team?.conflicts ?? [])
    .filter(({ isResolved }) => !isResolved)
    .map(
      ({ role, paths }) =>
        `The change of ${role} is left out: it conflicts with the others in ${listed(paths)}.`,
    );
  const skipped = standings
    .filter(({ status }) => status === 'skipped')
    .map(({ specialist }) => specialist.name);
  const skips = skipped.length > 0 ? [`So ${listed(skipped)} did not run.`] : [];
  return [...failures, ...new Set(conflicts), ...skips];
}
