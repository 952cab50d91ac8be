import { MusterError } from '@muster/events';
import { z } from 'zod';
import { problemsIn } from '../configuration.ts';
import { decideLocally } from '../local/decide-locally.ts';
import { userName } from '../local/local-run.ts';
import { closeProject, workOn } from '../local/open-project.ts';
import type { Agent, AgentTool, Muster, MusterOptions, SdkAgent, TypedToolOptions } from './api.ts';
import { asTool } from './as-tool.ts';
import { checked } from './definitions.ts';
import { openLibrary, workerOptionsShape } from './open-library.ts';
import { runAgent, type Runner } from './run-agent.ts';
import { runTeam } from './run-team.ts';

const optionsSchema = z
  .strictObject({
    ...workerOptionsShape,
    agents: z.array(z.unknown()),
    isolation: z.union(
      [z.enum(['in-process', 'subprocess']), z.strictObject({ queue: z.string().min(1) })],
      "expected 'in-process', 'subprocess' or { queue: 'postgres://…' }",
    ),
  })
  .partial();

/** Muster on a folder of this machine, with no server and no GitHub. */
export async function createMuster(options: MusterOptions = {}): Promise<Muster> {
  checked(optionsSchema, options, 'The options');
  const { agents, plugins = [], isolation = 'in-process' } = options;
  const queue = typeof isolation === 'object' ? isolation.queue : undefined;
  const library = await openLibrary({ ...options, plugins: [...plugins, { agents }] }, queue);
  const { project } = library;
  const { configuration, engine, lifecycle, root } = project;
  if (isolation === 'in-process') await workOn(project);
  // It takes no runs, but ends one that is stopped while there is no worker to do so.
  else if (queue) await lifecycle.work(0);

  const closing = new AbortController();
  const going = new Set<Promise<unknown>>();
  const runner: Runner = {
    library,
    isolation,
    async track(signal, work) {
      if (closing.signal.aborted) throw new MusterError('This Muster has been closed.');
      const result = work(AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]));
      going.add(result);
      return result.finally(() => going.delete(result));
    },
  };

  async function close(): Promise<void> {
    closing.abort();
    await Promise.allSettled(going);
    await closeProject(project);
  }

  return {
    run: (run) => runAgent(runner, run),
    register: (addition) => library.addPlugin('prompt' in addition ? { agents: [addition] } : addition),
    agents: () => ({
      agents: configuration.registry.agents
        .filter(({ callableByPeople }) => callableByPeople)
        .map(({ name, description, tools }) => ({ name, description, tools: [...tools] })),
      problems: problemsIn(configuration).map(({ path, line, message }) => ({ path, line, message })),
    }),
    // oxlint-disable-next-line typescript/no-explicit-any -- one body serves three overloads
    asTool: (agent: string | Agent | SdkAgent, tool?: Partial<TypedToolOptions<any>>): AgentTool<any> =>
      asTool(runner, agent, tool),
    team: (team) => runTeam(runner, team),
    apply: (id) =>
      decideLocally({ lifecycle, workspaces: engine.workspaces, here: root }, id, 'apply', userName()),
    close,
    [Symbol.asyncDispose]: close,
  };
}
