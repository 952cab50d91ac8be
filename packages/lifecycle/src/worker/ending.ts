import {
  DOLLAR,
  type EventBody,
  paragraphs,
  plural,
  type Reason,
  redactSecrets,
  type RunResult,
  type RunState,
  textOf,
  totalCost,
} from '@muster/events';
import type { Findings } from '../gate/assess.ts';
import { treeOf } from '../logs.ts';
import type { Services } from '../services.ts';

const LISTED_CALLS = 8;

export interface Ending {
  reason: Reason;
  detail?: string;
}

export async function endEvent(
  { store }: Services,
  state: RunState,
  { reason, detail }: Ending,
  findings: Findings,
): Promise<EventBody> {
  const costUsd = totalCost(await treeOf(store, state)) / DOLLAR;
  return { type: 'subagent_end', status: statusFor(reason), reason, detail, costUsd, ...findings };
}

function statusFor(reason: Reason): RunResult['status'] {
  if (reason === 'done') return 'completed';
  return reason === 'stopped' ? 'cancelled' : 'failed';
}

/** The report for a run whose model could not write one. */
export function reportSoFar({ turns, calls, steps }: RunState): string {
  const last = turns.at(-1);
  if (last?.type === 'model_replied' && last.calls.length === 0 && textOf(last.parts))
    return textOf(last.parts);
  if (steps === 0) return 'The agent did not get to take a step.';

  const notes = turns.flatMap((turn) => (turn.type === 'model_replied' ? [textOf(turn.parts)] : []));
  const lastNote = notes.findLast(Boolean);
  const latest = calls
    .filter(({ target }) => target !== undefined)
    .slice(-LISTED_CALLS)
    .map(({ request, target = '', result }) => {
      const [firstLine] = redactSecrets(target).replaceAll('`', "'").split('\n');
      return `- ${request.toolName} \`${firstLine}\`: ${result?.outcome ?? 'interrupted'}`;
    });
  return paragraphs(
    `The agent took ${plural(steps, 'step')} and did not get to write its report.`,
    lastNote && `Its last note:\n\n${lastNote.replaceAll(/^/gm, '> ')}`,
    latest.length > 0 && `Its latest calls:\n\n${latest.join('\n')}`,
  );
}
