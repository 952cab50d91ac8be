import { type AgentDefinition, agentDefinitionSchema, MusterError } from '@muster/events';
import { z } from 'zod';
import { defaultToolsOf } from './access/grant.ts';
import { withServerTools } from './access/mcp.ts';
import { isWhollyDenied } from './access/rules.ts';
import { namesTool } from './access/tool-names.ts';
import { toHandle } from './agent-file.ts';
import type { RegistryOptions } from './define-agent.ts';
import { type Claim, type Found, loadScopes, type ScopeFiles } from './load-scopes.ts';
import type { Problem } from './problem.ts';

export type AgentRegistration = Pick<AgentDefinition, 'name' | 'prompt'> & Partial<AgentDefinition>;

export interface Registry {
  /** Those that can run, by name. */
  readonly agents: AgentDefinition[];
  readonly problems: Problem[];
  /** By handle, then by alias, in any case. A refused or disabled file still holds its name. */
  find(name: string): Found | undefined;
  /** Every handle and alias that calls an agent or meets a refused file. */
  names(): string[];
  /** Completes a definition, and does not add it. */
  define(definition: AgentRegistration): AgentDefinition;
  /** Adds an agent nearer than any file. */
  register(definition: AgentRegistration): AgentDefinition;
}

interface Loaded {
  claims: Claim[];
  problems: Problem[];
  byName: Map<string, Claim>;
}

/** `scopes` come nearest first, one entry a folder. Their files are read when first needed. */
export function loadRegistry(scopes: ScopeFiles[], options: RegistryOptions): Registry {
  let loaded: Loaded | undefined;
  const all = (): Loaded => (loaded ??= loadAll(scopes, options));

  /** A handle comes before any alias, so most runs need read only their own agent's file. */
  function findAlone(handle: string): Found | undefined {
    const { found } = loadScopes(scopes, options, handle).claims.find(({ name }) => name === handle) ?? {};
    return found && 'agent' in found && !namesDelegates(found.agent) ? found : undefined;
  }

  function define(definition: AgentRegistration): AgentDefinition {
    const agent = completeDefinition(definition, options);
    resolveDelegates(agent, all().byName);
    return agent;
  }

  return {
    get agents() {
      return agentsOf(all().byName);
    },
    get problems() {
      return all().problems;
    },
    find: (name) => (!loaded && findAlone(toHandle(name))) || all().byName.get(toHandle(name))?.found,
    names: () => [...all().byName].filter(([, claim]) => !claim.isDormant).map(([name]) => name),
    define,
    register(definition) {
      const agent = define(definition);
      const { name, aliases, path, scope } = agent;
      all().claims.unshift({ name, aliases, path, scope, found: { agent } });
      all().byName = indexByName(all().claims);
      return agent;
    },
  };
}

function loadAll(scopes: ScopeFiles[], options: RegistryOptions): Loaded {
  const { claims, problems } = loadScopes(scopes, options);
  const byName = indexByName(claims);
  for (const agent of agentsOf(byName)) resolveDelegates(agent, byName);
  return { claims, problems, byName };
}

function indexByName(claims: Claim[]): Map<string, Claim> {
  const byName = new Map<string, Claim>();
  for (const claim of claims) byName.getOrInsert(claim.name, claim);
  for (const claim of Array.from(byName.values())) {
    for (const alias of claim.aliases) byName.getOrInsert(alias, claim);
  }
  return byName;
}

function agentsOf(byName: Map<string, Claim>): AgentDefinition[] {
  const agents = [...new Set(byName.values())].flatMap(({ found }) =>
    'agent' in found ? [found.agent] : [],
  );
  return agents.sort((left, right) => (left.name < right.name ? -1 : 1));
}

function namesDelegates({ agents, rules }: AgentDefinition): boolean {
  return Boolean(agents?.length) || rules.flat().some(({ tool }) => tool === 'task');
}

/** VS Code lists delegates by display name. Callers compare handles. */
function resolveDelegates(agent: AgentDefinition, byName: Map<string, Claim>): void {
  const handleOf = (name: string): string => byName.get(toHandle(name))?.name ?? toHandle(name);
  agent.agents &&= agent.agents.map(handleOf);
  for (const rule of agent.rules.flat()) {
    if (rule.tool === 'task' && !/[*?]/.test(rule.pattern)) rule.pattern = handleOf(rule.pattern);
  }
}

function completeDefinition(definition: AgentRegistration, options: RegistryOptions): AgentDefinition {
  const given = Object.entries(definition).filter(([, value]) => value !== undefined);
  const result = agentDefinitionSchema.strict().safeParse({
    displayName: definition.name,
    aliases: [],
    description: '',
    path: '',
    scope: 'registered',
    tools: defaultToolsOf(options),
    rules: [],
    models: [],
    callableByPeople: true,
    callableByAgents: true,
    ...Object.fromEntries(given),
  });
  if (!result.success)
    throw new MusterError(`The agent cannot be registered.\n${z.prettifyError(result.error)}`);

  const agent = result.data;
  const name = toHandle(agent.name);
  if (name === '')
    throw new MusterError('The agent cannot be registered. Give it a name with a letter or digit.');
  const tools = withServerTools(options.tools, agent.tools)
    .filter((tool) => agent.tools.some((wanted) => namesTool(wanted, tool)))
    .filter((tool) => !agent.rules.some((layer) => isWhollyDenied(layer, tool)));
  return { ...agent, name, aliases: agent.aliases.map(toHandle), tools };
}
