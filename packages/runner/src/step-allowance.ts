import { type Call, type RunState, stepLimitOf } from '@muster/events';
import { isSameRequest } from './repeats.ts';

const BLOCK = 15;
/** Only the end of a block counts: every run makes new calls at first. */
const RECENT_STEPS = 8;

/** How many steps the run may take: fixed by the agent's file, or extended while it is getting somewhere. */
export function stepAllowance({ spec, calls }: RunState): number {
  if (spec.agent.maxSteps) return stepLimitOf(spec);
  let allowance = BLOCK;
  while (madeProgress(calls, allowance)) allowance += BLOCK;
  return Math.min(allowance, spec.policy.maxSteps);
}

function madeProgress(calls: Call[], blockEnd: number): boolean {
  return calls.some((call, index) => {
    if (call.step <= blockEnd - RECENT_STEPS || call.step >= blockEnd) return false;
    const edited = call.result?.diff !== undefined;
    return edited || calls.findIndex((other) => isSameRequest(other, call)) === index;
  });
}
