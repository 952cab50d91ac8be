import type { Host, Lifecycle } from '@muster/lifecycle';
import { type Configuration, type Environment, readConfiguration, readOperator } from '../configuration.ts';
import { type Engine, type EngineOptions, openEngine } from '../engine.ts';
import { hideFromGit } from './hide-from-git.ts';
import { localHost, type LocalSession } from './local-host.ts';
import { projectRoot, readerOf } from './project-files.ts';
import { tidyHome } from './tidy-home.ts';

const RUNS_AT_ONCE = 16;

export interface ProjectOptions extends Omit<EngineOptions, 'operator' | 'server'> {
  /** A folder of the checkout to work on. Default: the current one. */
  directory?: string;
  /** Where model keys and `MUSTER_HOME` are read from. Default: `process.env`. */
  env?: Environment;
}

export interface LocalProject {
  engine: Engine;
  lifecycle: Lifecycle;
  configuration: Configuration;
  root: string;
  sessions: Map<string, LocalSession>;
}

/** Muster on a folder of this machine, with no GitHub. It carries out no run until `workOn` is called. */
export async function openProject(
  { directory = '.', env = process.env, ...options }: ProjectOptions,
  hostOf: (project: Omit<LocalProject, 'lifecycle'>) => Host = ({ sessions }) => localHost(sessions),
): Promise<LocalProject> {
  const root = projectRoot(directory);
  const operator = await readOperator(env);
  const [engine, configuration] = await Promise.all([
    openEngine({ operator, ...options }),
    readConfiguration(operator, readerOf(root)),
  ]);
  await hideFromGit(operator.home);
  const parts = { engine, configuration, root, sessions: new Map<string, LocalSession>() };
  return { ...parts, lifecycle: engine.lifecycle(hostOf(parts)) };
}

export function workOn({ engine, lifecycle }: LocalProject): Promise<void> {
  return lifecycle.work(engine.operator.settings.runs_at_once ?? RUNS_AT_ONCE);
}

export async function closeProject({ engine }: LocalProject): Promise<void> {
  // What cannot be removed today is no reason to fail, and nor is being closed already.
  await tidyHome(engine).catch(() => undefined);
  await engine.store.close();
}
