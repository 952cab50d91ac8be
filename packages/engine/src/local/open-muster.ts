import type { Decision, RunTree } from '@muster/events';
import { decideLocally } from './decide-locally.ts';
import { runLocally, type RunOptions, userName } from './local-run.ts';
import { runTeamLocally, type TeamOptions } from './local-team.ts';
import { closeProject, openProject, type ProjectOptions, workOn } from './open-project.ts';

/** What the terminal and the local dashboard work through. Users' code has the smaller `createMuster()`. */
export interface LocalMuster extends AsyncDisposable {
  /** Where runs are stored. */
  home: string;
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

export async function openMuster(options: ProjectOptions = {}): Promise<LocalMuster> {
  const project = await openProject(options);
  const { engine, lifecycle, root } = project;
  await workOn(project);
  const close = (): Promise<void> => closeProject(project);

  return {
    home: engine.operator.home,
    run: (run) => runLocally(project, run),
    team: (team) => runTeamLocally(project, team),
    decide: (id, decision) =>
      decideLocally({ lifecycle, workspaces: engine.workspaces, here: root }, id, decision, userName()),
    show: (id) => lifecycle.tree(id),
    async runs(limit) {
      const rows = await engine.store.runs.list({ parent: null, limit });
      return Promise.all(rows.map(({ id }) => lifecycle.tree(id)));
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
