import { isDeepStrictEqual } from 'node:util';
import type { AgentDefinition } from '@muster/events';
import { powersGained } from '@muster/registry';
import type { Configuration } from './configuration.ts';

export interface Audit {
  /** Each agent that can now do something that it could not. Deleting a file can do that, by uncovering a wider one. */
  gains: { agent: AgentDefinition; isNew: boolean; powers: string[] }[];
  changedSettings: string[];
}

/** What a change to a project's agent files and settings lets Muster do. */
export function audit(before: Configuration, after: Configuration): Audit {
  const known = new Map(before.registry.agents.map((agent) => [agent.name, agent]));
  const gains = after.registry.agents.flatMap((agent) => {
    const isNew = !known.has(agent.name);
    const powers = powersGained(known.get(agent.name), agent);
    return isNew || powers.length > 0 ? [{ agent, isNew, powers }] : [];
  });

  const [old, chosen] = [new Map(Object.entries(before.chosen)), new Map(Object.entries(after.chosen))];
  const keys = after.broken ? [] : [...new Set(old.keys()).union(chosen)];
  return { gains, changedSettings: keys.filter((key) => !isDeepStrictEqual(old.get(key), chosen.get(key))) };
}
