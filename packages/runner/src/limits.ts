import { formatDuration, plural, type Reason, type RunState } from '@muster/events';
import { REPEATS_TO_STOP, timesRepeated } from './repeats.ts';
import { stepAllowance } from './step-allowance.ts';

export interface Limit {
  reason: Reason;
  detail: string;
}

/** The limit that makes the next step the last. Money is not here: the ledger refuses the call itself. */
export function limitReached(state: RunState, timeShort: boolean): Limit | undefined {
  if (state.spec.agent.tools.length === 0 && state.steps === 0) return undefined;
  if (timeShort) return timeLimit(state);
  if (timesRepeated(state) >= REPEATS_TO_STOP) {
    return { reason: 'loop', detail: `It made the same call ${REPEATS_TO_STOP} times with nothing changed.` };
  }
  const allowance = stepAllowance(state);
  if (state.steps + 1 >= allowance) {
    return { reason: 'step-limit', detail: `It used its ${plural(allowance, 'step')}.` };
  }
  return undefined;
}

export function timeLimit(state: RunState): Limit {
  return {
    reason: 'time-limit',
    detail: `It reached its time ceiling of ${formatDuration(state.spec.timeMs)}.`,
  };
}
