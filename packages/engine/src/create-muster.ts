import type { AgentDefinition, Decision, RunTree } from '@muster/events';
import type { AgentRegistration, Problem } from '@muster/registry';
import type { ConfirmCommand } from './choose-sandbox.ts';
import { type Environment, problemsIn, readConfiguration, readOperator } from './configuration.ts';
import { openEngine } from './engine.ts';
import { decideLocally } from './local/decide-locally.ts';
import { hideFromGit } from './local/hide-from-git.ts';
import { localHost, type LocalSession } from './local/local-host.ts';
import { runLocally, type RunOptions, userName } from './local/local-run.ts';
import { runTeamLocally, type TeamOptions } from './local/local-team.ts';
import { projectRoot, readerOf } from './local/project-files.ts';
import { tidyHome } from './local/tidy-home.ts';

const RUNS_AT_ONCE = 16;

export interface MusterOptions {
  /** A folder of the git checkout to work on. Default: the current one. */
  directory?: string;
  /** Where model keys and `MUSTER_HOME` are read from. Default: `process.env`. */
  env?: Environment;
  /** On a machine whose sandbox does not work, a command runs only if this agrees to it. */
  confirmCommand?: ConfirmCommand;
}

export interface Muster {
  /** Where runs are stored. */
  home: string;
  agents(): { agents: AgentDefinition[]; problems: Problem[] };
  /** Adds an agent, which hides any file's of the same name. */
  register(agent: AgentRegistration): void;
  /** Rejects only when the run cannot start. Once it has, any ending is a result. */
  run(options: RunOptions): Promise<RunTree>;
  /** Has a team planned, puts it to `onProposal`, and runs it only if that accepts it. */
  team(options: TeamOptions): Promise<RunTree>;
  decide(runId: string, decision: Decision): Promise<void>;
  show(runId: string): Promise<RunTree>;
  /** The latest runs that people started, newest first. */
  runs(limit: number): Promise<RunTree[]>;
  close(): Promise<void>;
}

/** Muster on a local checkout, with no server and no GitHub. */
export async function createMuster({
  directory = '.',
  env = process.env,
  confirmCommand,
}: MusterOptions = {}): Promise<Muster> {
  const root = projectRoot(directory);
  const operator = await readOperator(env);
  const [engine, configuration] = await Promise.all([
    openEngine({ operator, confirmCommand }),
    readConfiguration(operator, readerOf(root)),
  ]);
  await hideFromGit(operator.home);
  const { registry } = configuration;
  const sessions = new Map<string, LocalSession>();
  const lifecycle = engine.lifecycle(localHost(sessions));
  await lifecycle.work(operator.settings.runs_at_once ?? RUNS_AT_ONCE);

  return {
    home: operator.home,
    agents: () => ({
      agents: [...registry.agents],
      problems: problemsIn(configuration),
    }),
    register: (agent) => void registry.register(agent),
    run: (options) => runLocally({ engine, lifecycle, configuration, root, sessions }, options),
    team: (options) => runTeamLocally({ engine, lifecycle, configuration, root, sessions }, options),
    decide: (id, decision) =>
      decideLocally({ lifecycle, workspaces: engine.workspaces, here: root }, id, decision, userName()),
    show: (id) => lifecycle.tree(id),
    async runs(limit) {
      const rows = await engine.store.runs.list({ parent: null, limit });
      return Promise.all(rows.map(({ id }) => lifecycle.tree(id)));
    },
    async close() {
      // What cannot be removed today is no reason to fail, and nor is being closed already.
      await tidyHome(engine).catch(() => undefined);
      await engine.store.close();
    },
  };
}
