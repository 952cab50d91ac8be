import { type RunState, textOf, untoldSteers } from '@muster/events';
import { askModel } from './ask-model.ts';
import { finishStep } from './finish-step.ts';
import { limitReached } from './limits.ts';
import { messagesDue } from './notices.ts';
import type { Runtime } from './runtime.ts';

/**
 * Runs an agent until it has written its report, and returns that report. Each pass starts from
 * the journal alone, so a fresh run, a resumed one and one sent back by its reviewer are the same case.
 */
export async function runLoop(runtime: Runtime): Promise<string> {
  const { journal } = runtime;
  const { state } = journal;
  for (;;) {
    runtime.signal.throwIfAborted();
    if (state.savedSteps < state.steps) await finishStep(runtime);

    const report = finalReport(state);
    if (report !== undefined) return report;

    const limit = state.wrapUp ? undefined : limitReached(state, runtime.timeShort.aborted);
    if (limit) await journal.append({ type: 'wrap_up_started', ...limit });
    await journal.append(...messagesDue(state));
    await askModel(runtime);
  }
}

function finalReport(state: RunState): string | undefined {
  const turn = state.turns.at(-1);
  if (turn?.type !== 'model_replied') return undefined;
  const text = textOf(turn.parts);
  if (state.wrapUp) return state.steps > state.wrapUp.afterStep ? text : undefined;
  if (state.steps === state.spec.agent.maxSteps && state.spec.agent.tools.length === 0) return text;
  const hasMoreToDo =
    turn.calls.length > 0 || turn.truncated || text === '' || untoldSteers(state).length > 0;
  return hasMoreToDo ? undefined : text;
}
