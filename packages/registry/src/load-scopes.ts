import { dirname } from 'node:path';
import type { AgentDefinition } from '@muster/events';
import { type AgentFile, MAX_AGENTS, stemOf, toHandle } from './agent-file.ts';
import { agentEntries } from './code-agents.ts';
import { defineAgent, type RegistryOptions } from './define-agent.ts';
import { type Problem, Refusal } from './problem.ts';

type Scope = AgentDefinition['scope'];

export interface ScopeFiles {
  scope: Scope;
  files: AgentFile[];
}

export type Found = { agent: AgentDefinition } | { refused: Problem };

/** A hold on a name. Every file has one, whether or not it can run. */
export interface Claim {
  name: string;
  aliases: string[];
  path: string;
  scope: Scope;
  found: Found;
  /** Disabled, or missing an environment variable. */
  isDormant?: boolean;
}

/** One claim a name, nearest first. With `only`, no file of another name is read. */
export function loadScopes(
  scopes: ScopeFiles[],
  options: RegistryOptions,
  only?: string,
): { claims: Claim[]; problems: Problem[] } {
  const folders = scopes.map(({ scope, files }) => ({
    scope,
    files: agentEntries(files),
  }));
  const taken = new Set(folders.flatMap(({ files }) => files.map(({ path }) => toHandle(stemOf(path)))));
  const counts = new Map<Scope, number>();
  const claims = new Map<string, Claim>();
  const problems: Problem[] = [];

  for (const { scope, files } of folders) {
    const count = (counts.get(scope) ?? 0) + files.length;
    counts.set(scope, count);
    const wanted = files.filter(({ path }) => only === undefined || toHandle(stemOf(path)) === only);
    const folderClaims =
      count > MAX_AGENTS
        ? refuseFolder({ scope, files }, count, problems)
        : separateNamesakes(
            wanted.sort(shallowestFirst).map((file) => claimOf(file, scope, options, problems)),
            taken,
            problems,
          );

    for (const claim of folderClaims) {
      const nearer = claims.get(claim.name);
      if (!nearer) claims.set(claim.name, claim);
      else if (nearer.scope === scope && nearer.path !== claim.path && count <= MAX_AGENTS) {
        problems.push(
          warning(claim, `${nearer.path} has the same name and is used instead. Rename one to use both.`),
        );
      }
    }
  }
  return { claims: [...claims.values()], problems };
}

function claimOf(file: AgentFile, scope: Scope, options: RegistryOptions, problems: Problem[]): Claim {
  const { path } = file;
  try {
    const { agent, warnings, dormant } = defineAgent(file, scope, options);
    const claim = { name: agent.name, aliases: agent.aliases, path, scope };
    if (dormant)
      return { ...claim, found: { refused: { path, message: dormant, severity: 'error' } }, isDormant: true };
    problems.push(...warnings);
    return { ...claim, found: { agent } };
  } catch (error) {
    // Whatever goes wrong with one file, the others still load.
    const { message, line } =
      error instanceof Refusal ? error : { message: `The file cannot be read: ${String(error)}`, line: 1 };
    const refused: Problem = { path, line, message, severity: 'error' };
    problems.push(refused);
    const alias = toHandle(/^name:(.*)/im.exec(file.content?.toString() ?? '')?.[1] ?? '');
    return { name: toHandle(stemOf(path)), aliases: alias ? [alias] : [], path, scope, found: { refused } };
  }
}

function refuseFolder({ scope, files }: ScopeFiles, count: number, problems: Problem[]): Claim[] {
  const [first] = files;
  if (!first) return [];
  const message = `There are ${count} agent files, over the limit of 1,000, so none in this folder is loaded. Remove some.`;
  const refused: Problem = { path: first.path, message, severity: 'error' };
  problems.push(refused);
  return files.map(({ path }) => ({
    name: toHandle(stemOf(path)),
    aliases: [],
    path,
    scope,
    found: { refused },
  }));
}

/** The first file with a stem keeps it. Each later one is given a name that no file has. */
function separateNamesakes(claims: Claim[], taken: Set<string>, problems: Problem[]): Claim[] {
  const holders = new Map<string, Claim>();
  return claims.map((claim) => {
    const holder = holders.getOrInsert(claim.name, claim);
    if (holder === claim) return claim;

    const name = freeName(claim, taken);
    taken.add(name);
    problems.push(warning(claim, `${holder.path} has the same name, so this agent is called "${name}".`));
    const aliases = claim.aliases.filter((alias) => alias !== name);
    const found = 'agent' in claim.found ? { agent: { ...claim.found.agent, name, aliases } } : claim.found;
    return { ...claim, name, aliases, found };
  });
}

function freeName({ name, aliases, path }: Claim, taken: Set<string>): string {
  const folders = dirname(path)
    .split('/')
    .map(toHandle)
    .filter((folder) => !['', 'agents'].includes(folder));
  const qualified = folders.slice(-1).map((folder) => `${folder}-${name}`);
  const free = [...aliases, ...qualified].find((candidate) => !taken.has(candidate));
  if (free) return free;

  let number = 2;
  while (taken.has(`${name}-${number}`)) number++;
  return `${name}-${number}`;
}

function shallowestFirst(left: AgentFile, right: AgentFile): number {
  return left.path.split('/').length - right.path.split('/').length || (left.path < right.path ? -1 : 1);
}

function warning({ path }: Claim, message: string): Problem {
  return { path, line: 1, message, severity: 'warning' };
}
