import type { RunSpec } from '@muster/events';
import type { RunOptions } from './plan-run.ts';

/** What a run's request must have chosen for itself, as opposed to what its agent and settings gave it. */
export function optionsAskedFor({ agent, policy, model, ceiling, timeMs, ultra }: RunSpec): RunOptions {
  const thinking = model.thinkingChosenBy === 'request' ? model.thinking : undefined;
  return {
    budget: ceiling === Math.min(agent.maxCost ?? policy.cost, policy.maxCost) ? undefined : ceiling,
    timeMs: timeMs === Math.min(agent.timeoutMs ?? policy.timeMs, policy.maxTimeMs) ? undefined : timeMs,
    model: model.modelChosenBy === 'request' ? model.model : undefined,
    thinking: ultra ? 'ultra' : thinking,
  };
}
