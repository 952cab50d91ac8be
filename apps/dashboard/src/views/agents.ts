import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { type Environment, problemsIn, registryOf } from '@muster/engine';
import { agentEntries, type AgentFile, type Problem, type Registry, stemOf } from '@muster/registry';
import type { AgentEntry, Scope } from '../api.ts';
import type { ProjectFiles } from '../backend.ts';
import { notFound } from '../refusals.ts';

export interface Listed {
  entry: AgentEntry;
  file: AgentFile;
}

/** Every agent file, nearest first. Each folder is loaded alone, since a registry forgets whom it has overridden. */
export function listAgents({ configuration, folders }: ProjectFiles, env: Environment): Listed[] {
  const listed = configuration.scopes.flatMap(({ scope, files }) => {
    const registry = registryOf([{ scope, files }], configuration.settings, env);
    const agents = new Map(registry.agents.map((agent) => [agent.path, agent]));
    const problems = Map.groupBy(problemsIn({ registry }), ({ path }) => path);
    const isEditable = folders[scope] !== undefined;

    return agentEntries(files).map((file): Listed => {
      const {
        name = stemOf(file.path),
        description = '',
        tools = [],
        models = [],
      } = agents.get(file.path) ?? {};
      const path = shownPath(scope, file.path, isEditable);
      const found = problems.get(file.path) ?? whyDormant(registry, name);
      const id = hash('sha256', `${scope} ${file.path}`).slice(0, 12);
      const entry = {
        id,
        name,
        scope,
        path,
        description,
        tools,
        models,
        isEditable: isEditable && !file.folder,
      };
      return { file, entry: { ...entry, problems: found.map((problem) => ({ ...problem, path })) } };
    });
  });

  for (const [nearest, ...hidden] of Map.groupBy(listed, ({ entry }) => entry.name).values()) {
    if (nearest) nearest.entry.overrides = hidden[0]?.entry.scope;
    for (const { entry } of hidden) entry.overriddenBy = nearest?.entry.scope;
  }
  return listed;
}

export function findListed(files: ProjectFiles, env: Environment, id: string): Listed {
  const listed = listAgents(files, env).find(({ entry }) => entry.id === id);
  if (!listed) throw notFound();
  return listed;
}

/** With the line ends that a browser's text area has. */
export function textOf({ content }: AgentFile): string {
  return new TextDecoder().decode(content).replaceAll('\r\n', '\n');
}

export function versionOf({ content }: AgentFile): string {
  return hash('sha256', content ?? '');
}

/** How a server's disk is laid out is its operator's business. */
function shownPath(scope: Scope, path: string, isEditable: boolean): string {
  return scope === 'built-in' || (scope === 'user' && !isEditable) ? basename(path) : path;
}

/** A file that is switched off is no fault, but its author should see that it is. */
function whyDormant(registry: Registry, name: string): Problem[] {
  const found = registry.find(name);
  return found && 'refused' in found ? [{ ...found.refused, severity: 'warning' }] : [];
}
