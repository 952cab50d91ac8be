import { type AgentDefinition, MusterError } from '@muster/events';
import type { Registry } from '@muster/registry';
import { z } from 'zod';
import { registryOf } from '../configuration.ts';
import type { Additions } from '../engine.ts';
import { localHost } from '../local/local-host.ts';
import { type LocalProject, openProject } from '../local/open-project.ts';
import type { Plugin, WorkerOptions } from './api.ts';
import { checked, definitionOf } from './definitions.ts';
import { type HostedTool, pluginTool } from './plugin-tools.ts';
import { adoptRun } from './portable-runs.ts';

export const workerOptionsShape = {
  directory: z.string(),
  env: z.custom<WorkerOptions['env']>((value) => value instanceof Object, 'expected an object'),
  plugins: z.array(z.unknown()),
};

const pluginSchema = z
  .strictObject({ agents: z.array(z.unknown()), tools: z.record(z.string(), z.unknown()) })
  .partial();

/** A project, with all that a user's code has added to it. */
export interface Library extends Additions {
  tools: Map<string, HostedTool>;
  project: LocalProject;
  registered: AgentDefinition[];
  addTools(tools: HostedTool[]): void;
  addPlugin(plugin: Plugin): void;
}

export async function openLibrary(
  { directory, env, plugins = [] }: WorkerOptions,
  queueUrl?: string,
): Promise<Library> {
  const additions: Pick<Library, keyof Additions> = { tools: new Map(), programs: new Map() };
  const registered: AgentDefinition[] = [];
  const project = await openProject({ directory, env, queueUrl, additions, plainFolders: true }, (parts) =>
    localHost(parts.sessions, (spec) => adoptRun(parts, spec, registryWith)),
  );
  const { configuration, engine } = project;

  function registryWith(visitors: AgentDefinition[] = []): Registry {
    const { scopes, settings } = configuration;
    const registry = registryOf(scopes, settings, engine.operator.env, [...additions.tools.keys()]);
    for (const agent of [...registered, ...visitors]) registry.register(agent);
    return registry;
  }

  function addTools(tools: HostedTool[]): void {
    if (tools.length === 0) return;
    const taken = tools.find(({ name }) => additions.tools.has(name));
    if (taken) throw new MusterError(`Two plugins have a tool called ${taken.name}. Rename one.`);
    for (const tool of tools) additions.tools.set(tool.name, tool);
    // Agent files may name these tools, so they are read again.
    configuration.registry = registryWith();
  }

  function addPlugin(plugin: Plugin): void {
    checked(pluginSchema, plugin, 'The plugin');
    addTools(Object.entries(plugin.tools ?? {}).map(([name, tool]) => pluginTool(name, tool)));
    const { registry } = configuration;
    const agents = (plugin.agents ?? []).map((agent) => definitionOf(registry, agent));
    for (const agent of agents) registered.push(registry.register(agent));
  }

  try {
    if (queueUrl) await requireOwnQueue(project);
    for (const plugin of plugins) addPlugin(plugin);
  } catch (error) {
    await engine.store.close();
    throw error;
  }
  return { ...additions, project, registered, addTools, addPlugin };
}

/** The App's workers and ours would take, and fail, each other's runs. It always has a job of upkeep waiting. */
async function requireOwnQueue({ engine }: LocalProject): Promise<void> {
  const { jobs } = await engine.store.census();
  if (jobs.some(({ kind, count }) => kind === 'prune' && count > 0))
    throw new MusterError('That database is the GitHub App’s. Give the library’s queue one of its own.');
}
