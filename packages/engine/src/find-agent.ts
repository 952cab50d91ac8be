import { type AgentDefinition, MusterError } from '@muster/events';
import type { Configuration } from './configuration.ts';

/** The agent that a person asked for, or the reason why it cannot start. */
export function findAgent(configuration: Configuration, name: string | AgentDefinition): AgentDefinition {
  requireSoundSettings(configuration);
  if (typeof name !== 'string') return name;
  const { registry } = configuration;
  const found = registry.find(name);
  if (!found) {
    const names = registry.agents.filter((agent) => agent.callableByPeople).map((agent) => agent.name);
    throw new MusterError(`There is no agent called ${name}. There are: ${names.slice(0, 30).join(', ')}.`);
  }
  if ('refused' in found) {
    const { path, line = 1, message } = found.refused;
    throw new MusterError(`The file for ${name} was refused. ${path}:${line}: ${message}`);
  }
  if (!found.agent.callableByPeople) {
    throw new MusterError(`Only other agents may call ${name}, as ${found.agent.path} says.`);
  }
  return found.agent;
}

export function requireSoundSettings({ broken }: Configuration): void {
  if (broken) throw new MusterError(`No run can start until the settings are mended.\n\n${broken.message}`);
}
