import { type AgentDefinition, MusterError, NO_COMMIT } from '@muster/events';
import type { Registry } from '@muster/registry';
import { usesFiles } from '@muster/tools';
import type { Repository } from '@muster/workspace';
import type { Subject } from '../local/subject.ts';

/** Whether it, or any agent that it may call, could touch the project. Built-in helpers read it without a tool. */
export function needsFiles(agent: AgentDefinition, registry: Registry): boolean {
  const reachable = new Set([agent]);
  for (const { tools, scope, agents: listed } of reachable) {
    if (scope === 'built-in' || tools.some(usesFiles)) return true;
    if (!tools.includes('task')) continue;
    for (const other of registry.agents) if (listed?.includes(other.name) ?? true) reachable.add(other);
  }
  return false;
}

/** For an agent that needs no files. Git is never run, and the agent is told nothing about the folder. */
export function withoutFiles(root: string): Subject {
  const refuse = (): Promise<never> =>
    Promise.reject(new MusterError('It needs files, and its caller was started without any.'));
  const repository: Repository = {
    readFiles: async () => [],
    listFiles: async () => [],
    missingToolchain: async () => undefined,
    checkout: refuse,
    fetch: refuse,
    mergeBase: refuse,
    parents: refuse,
    changeBetween: refuse,
    commit: refuse,
    select: refuse,
    rebase: refuse,
    merge: refuse,
    treeEdits: refuse,
  };
  return {
    root,
    source: { repository: `local:${root}`, commit: NO_COMMIT },
    siteOf: () => ({
      repository,
      brief: async () => ({ text: '', images: [], gaps: [], checks: [] }),
      instructions: async () => undefined,
      trustedCommit: NO_COMMIT,
    }),
  };
}
