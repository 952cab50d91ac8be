import type { AgentDefinition } from '@muster/events';
import type { RegistryOptions } from './define-agent.ts';
import { type AgentFile, loadRegistry, type Registry } from './index.ts';

export const CORE = 'read glob grep bash edit write';
export const READ_ONLY = 'read glob grep';
export const EVERY_TOOL = `${CORE} todo task specialist_team web_fetch docs/find docs/publish`;
export const OPTIONS: RegistryOptions = { defaultTools: 'core', env: {}, tools: EVERY_TOOL.split(' ') };

export function fileOf(path: string, text: string | Buffer): AgentFile {
  const content = Buffer.from(text);
  return { path, bytes: content.length, content };
}

export function withHeader(header: string): string {
  return `---\n${header}\n---\nReview it.\n`;
}

export function load(text: string | Buffer, options: Partial<RegistryOptions> = {}, path = 'a.md'): Registry {
  return loadRegistry([{ scope: 'repository', files: [fileOf(path, text)] }], { ...OPTIONS, ...options });
}

export function agentIn({ agents: [agent], problems }: Registry): AgentDefinition {
  if (!agent) throw new Error(`No agent was loaded: ${JSON.stringify(problems)}`);
  return agent;
}

export function agentWith(header: string): AgentDefinition {
  return agentIn(load(withHeader(header)));
}
