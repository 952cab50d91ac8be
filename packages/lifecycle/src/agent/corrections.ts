import { changesFiles, diffOf, type RunState } from '@muster/events';
import type { Checked } from '@muster/runner';
import type { Findings } from '../gate/assess.ts';
import type { Ending } from '../worker/ending.ts';

const BAD_OUTPUT = 'Your reply does not match the output schema.';
const UNRESOLVED = 'Your files still hold <<<<<<< conflict markers from a merge.';

/** A fault in a finished piece of work that code can see. Each kind goes back to the agent once. */
export function correctionDue(state: RunState, typed: Checked | undefined): string | undefined {
  const isNew = (opening: string): boolean =>
    !state.turns.some((turn) => turn.type === 'message_added' && turn.text.startsWith(opening));
  if (state.wrapUp || state.spec.agent.program) return undefined;
  if (typed && 'problem' in typed && isNew(BAD_OUTPUT))
    return `${BAD_OUTPUT}\n${typed.problem}\nSend the corrected JSON, and nothing else.`;
  if (hasConflicts(state) && isNew(UNRESOLVED)) return `${UNRESOLVED} Resolve them, and report again.`;
  return undefined;
}

export function endingAfter(typed: Checked | undefined): Ending {
  if (!typed || 'value' in typed) return { reason: 'done' };
  return {
    reason: 'error',
    detail: `Its output did not match its schema.\n${typed.problem}`,
  };
}

/** A typed agent's report is its value, without any words or fence around it. */
export function typedReport(typed: Checked | undefined): Partial<Findings> {
  return typed && 'value' in typed ? { output: typed.value, report: JSON.stringify(typed.value) } : {};
}

function hasConflicts({ spec, children, change }: RunState): boolean {
  const couldResolve = changesFiles(spec.agent) && children.some(({ writes }) => writes);
  return couldResolve && change !== undefined && /^\+<{7} /m.test(diffOf(change));
}
