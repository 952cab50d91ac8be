import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { couldBeAModel } from '@muster/models';
import { type AgentFile, loadRegistry, type Problem, readAgentFolder, type Registry } from '@muster/registry';
import { TOOL_NAMES } from '@muster/tools';
import { BrokenSettings, parseSettings } from './settings/parse-settings.ts';
import { resolveSettings, type Settings } from './settings/resolve-settings.ts';
import {
  type OperatorSettings,
  type RepositorySettings,
  operatorSettingsSchema,
  repositorySettingsSchema,
} from './settings/schema.ts';

export const SETTINGS_PATH = '.github/muster.yml';
export const SETTINGS_PATHS = [SETTINGS_PATH, '.github/muster.yaml'];

export type Environment = Record<string, string | undefined>;

/** What the person who runs Muster has decided. */
export interface Operator {
  home: string;
  env: Environment;
  settings: OperatorSettings;
}

/** Reads the files at or under the given paths of a project, wherever it is kept. */
export type FileReader = (paths: string[]) => Promise<AgentFile[]>;

export interface Configuration {
  settings: Settings;
  /** What the project’s own file sets. */
  chosen: RepositorySettings;
  /** While this is set no run may start. `settings` then holds the operator's, so that commands can be recognised. */
  broken?: BrokenSettings;
  registry: Registry;
  /** The files that all this was read from. */
  settingsFile?: AgentFile;
  scopes: Parameters<typeof loadRegistry>[0];
}

export async function readOperator(env: Environment, home: string = homeOf(env)): Promise<Operator> {
  const path = join(home, 'muster.yml');
  const settings = existsSync(path)
    ? parseSettings(operatorSettingsSchema, { path, content: await readFile(path) })
    : {};
  return { home, env, settings };
}

/** A project's settings, and its agents in every scope. */
export async function readConfiguration(
  operator: Operator,
  read: FileReader,
  organisationAgents: Promise<AgentFile[]> | AgentFile[] = [],
): Promise<Configuration> {
  const [[settingsFile], organisation, user, builtIn] = await Promise.all([
    read(SETTINGS_PATHS),
    organisationAgents,
    readAgentFolder(join(operator.home, 'agents')),
    readAgentFolder(builtInFolder()),
  ]);
  const { settings, chosen, broken } = settingsFrom(operator, settingsFile);
  const folders = await Promise.all(settings.policy.agentDirs.map((folder) => read([folder])));
  const scopes: Configuration['scopes'] = [
    ...folders.map((files) => ({ scope: 'repository' as const, files })),
    { scope: 'organisation', files: organisation },
    { scope: 'user', files: user },
    { scope: 'built-in', files: builtIn },
  ];
  return {
    settings,
    chosen,
    broken,
    settingsFile,
    scopes,
    registry: registryOf(scopes, settings, operator.env),
  };
}

export function registryOf(
  scopes: Configuration['scopes'],
  { defaultTools, mcpServers }: Settings,
  env: Environment,
  addedTools: string[] = [],
): Registry {
  const tools = [...TOOL_NAMES, ...addedTools, ...mcpServers.map((server) => `${server}/*`)];
  return loadRegistry(scopes, { defaultTools, env, tools });
}

/** Everything that is wrong with the settings and the agent files. */
export function problemsIn({ broken, registry }: Pick<Configuration, 'broken' | 'registry'>): Problem[] {
  const unknownModels = registry.agents.flatMap(({ path, models }) =>
    models
      .filter((name) => !couldBeAModel(name))
      .map((name): Problem => {
        const message = `\`${name}\` is not a model that Muster knows, so another is used. Write fast, default, reasoning or provider/id.`;
        return { path, message, severity: 'warning' };
      }),
  );
  return [...(broken?.problems ?? []), ...registry.problems, ...unknownModels];
}

export function settingsFrom(
  operator: Operator,
  file: AgentFile | undefined,
): Pick<Configuration, 'settings' | 'chosen' | 'broken'> {
  try {
    const chosen = file ? parseSettings(repositorySettingsSchema, file) : {};
    return { settings: resolveSettings(operator.settings, chosen), chosen };
  } catch (error) {
    if (!(error instanceof BrokenSettings)) throw error;
    return { settings: resolveSettings(operator.settings, {}), chosen: {}, broken: error };
  }
}

export function homeOf(env: Environment): string {
  return resolve(env.MUSTER_HOME || join(homedir(), '.muster'));
}

/** The source and the bundle lie at different depths below the package's root. */
function builtInFolder(from: string = import.meta.dirname): string {
  const folder = join(from, 'agents');
  return existsSync(folder) || dirname(from) === from ? folder : builtInFolder(dirname(from));
}
