import type { RuleLayers, RunSpec } from '@muster/events';

/** The settings' rules, then those inherited from parents, then the agent's own. */
export function rulesOf(spec: RunSpec): RuleLayers {
  return [...spec.policy.rules, ...spec.agent.rules];
}
