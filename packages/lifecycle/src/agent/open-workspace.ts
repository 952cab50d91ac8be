import { type Change, NO_COMMIT, runsCommands, type RunSpec, unlessEmpty } from '@muster/events';
import { usesFiles } from '@muster/tools';
import type { CheckoutOptions, Workspace } from '@muster/workspace';
import { projectOf, type Run } from '../run.ts';

/** An agent whose tools use no files gets none. Set-up goes on while the model thinks, and is logged when it ends. */
export async function openWorkspace(
  { state, site, journal, signal }: Run,
  commit: string,
  change: Change | undefined,
): Promise<Workspace | undefined> {
  const { agent, source } = state.spec;
  const mergesChildren = agent.tools.includes('task') && commit !== NO_COMMIT;
  if (!agent.tools.some(usesFiles) && !mergesChildren) return undefined;

  const options: CheckoutOptions = {
    commit,
    change: unlessEmpty(change),
    project: projectOf(state),
    fork: source.fork,
    runsCommands: needsSession(state.spec),
    signal,
  };
  const workspace = await (site.checkout?.(options) ?? site.repository.checkout(options));
  workspace
    .ready()
    .then(async (setup) => {
      if (setup.status !== 'none' && !state.result) await journal.append({ type: 'setup_finished', setup });
    })
    // Whatever went wrong here also fails the next command or write, where it is dealt with.
    .catch(() => undefined);
  return workspace;
}

/** For work that Muster does on the files itself, and so needs nothing installed. */
export function filesOnly(
  { policy, source }: RunSpec,
  commit: string,
  change: Change | undefined,
  signal: AbortSignal,
): CheckoutOptions {
  return {
    commit,
    change: unlessEmpty(change),
    project: policy.project,
    fork: source.fork,
    runsCommands: false,
    signal,
  };
}

/** A preview needs the project installed only when there is a dev server to start. */
function needsSession({ agent, policy }: RunSpec): boolean {
  const hasServer = policy.project.services.some(({ port }) => port !== undefined);
  const previewsServer = hasServer && agent.tools.includes('preview_screenshot');
  return runsCommands(agent) || agent.tools.includes('data_ingest') || previewsServer;
}
