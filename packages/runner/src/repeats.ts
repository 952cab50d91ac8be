import { isDeepStrictEqual } from 'node:util';
import { type Call, lastReply, type RunState } from '@muster/events';

export const REPEATS_TO_WARN = 3;
export const REPEATS_TO_STOP = 5;

export function isSameRequest(first: Call, second: Call): boolean {
  const { toolName, input } = first.request;
  return toolName === second.request.toolName && isDeepStrictEqual(input, second.request.input);
}

/**
 * In how many steps of the whole run the latest step's calls were made on the same files with the same outcome.
 * Cycles of any length and edits that undo each other count; rerunning tests after each new edit does not,
 * and nor does a step that also tries something new.
 */
export function timesRepeated(state: RunState): number {
  const counts = (lastReply(state)?.calls ?? []).map((call) => {
    const repeats = state.calls.filter(
      (other) =>
        isSameRequest(other, call) &&
        other.patch === call.patch &&
        other.result?.outcome === call.result?.outcome,
    );
    return new Set(repeats.map(({ step }) => step)).size;
  });
  return counts.length === 0 ? 0 : Math.min(...counts);
}
