import { type Change, type Micros, MusterError, type RunSpec, type RunState } from '@muster/events';
import { heldReason } from '@muster/review-gate';
import type { Program, Runtime } from '@muster/runner';
import { runCodeAgent, toolsNamed } from '@muster/tools';
import type { Workspace } from '@muster/workspace';
import { accountsOf, heldBack, tokenAccountsOf } from '../accounts.ts';
import { delegationOf } from '../children/delegation.ts';
import { summarise } from '../helpers/summarise.ts';
import type { Run } from '../run.ts';
import { proposeFromAgent } from '../team/from-agent.ts';

interface Setting {
  earlier: RunState[];
  workspace: Workspace | undefined;
  snapshot: () => Promise<Change | undefined>;
  onEnd: (close: () => Promise<void>) => void;
}

/** Hands the loop its tools and its money. */
export async function runtimeOf(
  run: Run,
  { earlier, workspace, snapshot, onEnd }: Setting,
): Promise<Runtime> {
  const { services, journal, signal, timeShort } = run;
  const { spec } = run.state;
  const ledger = services.store.ledger(journal.lease);
  const meter: Runtime['meter'] = (purpose) => ({
    ledger,
    runId: spec.id,
    accounts: () => accountsOf(spec),
    holdBack: purpose === 'work' ? heldBack(spec) : keptForReview(spec),
    tokenAccounts: tokenAccountsOf(spec, purpose),
    onCharge: (charge) => journal.append({ type: 'model_charged', charge }),
  });
  const tools = await toolsNamed(spec.agent.tools, {
    spec,
    get workspace() {
      if (!workspace) throw new Error('A tool that uses no files asked for the workspace.');
      return workspace;
    },
    signal,
    onEnd,
    async tell(text) {
      const isTold = run.state.turns.some((turn) => turn.type === 'message_added' && turn.text === text);
      if (!isTold) await journal.append({ type: 'message_added', kind: 'notice', text });
    },
    sandbox: services.sandbox,
    settings: services.toolSettings,
    models: services.models,
    meter: meter('work'),
    delegation: delegationOf(run, earlier, workspace),
    proposeTeam: (objective) => proposeFromAgent(run, objective),
    commandTimeMs: spec.policy.commandTimeMs,
    heldBack: (path) => heldNote(spec, path),
  });
  return {
    journal,
    earlier,
    models: services.models,
    tools,
    meter,
    snapshot,
    summarise: (name, text) => summarise(run, name, text),
    canAsk: run.site.canAsk,
    signal,
    timeShort,
  };
}

/** The code that does this run's work, unless a model does. */
export function programOf({ services, state }: Run): Program | undefined {
  const { program } = state.spec.agent;
  if (!program) return undefined;
  if ('files' in program) return (runtime) => runCodeAgent(services.confinedSandbox, program.files, runtime);
  const hosted = services.programs?.get(program.key);
  if (!hosted) throw new MusterError('An AI SDK agent runs only in the process that made it.');
  return hosted;
}

function keptForReview(spec: RunSpec): Micros {
  return spec.policy.review ? Math.floor(heldBack(spec) / 3) : 0;
}

function heldNote({ source, policy }: RunSpec, path: string): string | undefined {
  if (!source.installation || !heldReason(path, policy.agentDirs)) return undefined;
  return 'Muster does not publish changes to workflows or to its own files. This one will be shown to a maintainer as a patch.';
}
