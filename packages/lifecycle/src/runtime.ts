import type { Change, Micros, RunSpec, RunState } from '@muster/events';
import { heldReason } from '@muster/review-gate';
import type { Runtime } from '@muster/runner';
import { builtInTools } from '@muster/tools';
import type { Workspace } from '@muster/workspace';
import { accountsOf, heldBack } from './accounts.ts';
import { delegationOf } from './delegation.ts';
import { summarise } from './helpers/summarise.ts';
import type { Run } from './run.ts';
import { proposeFromAgent } from './team/from-agent.ts';

interface Setting {
  earlier: RunState[];
  workspace: Workspace | undefined;
  snapshot: () => Promise<Change | undefined>;
}

/** Hands the loop its tools and its money. */
export async function runtimeOf(run: Run, { earlier, workspace, snapshot }: Setting): Promise<Runtime> {
  const { services, journal, signal, timeShort } = run;
  const { spec } = run.state;
  const ledger = services.store.ledger(journal.lease);
  const meter: Runtime['meter'] = (purpose) => ({
    ledger,
    runId: spec.id,
    accounts: () => accountsOf(spec),
    holdBack: purpose === 'work' ? heldBack(spec) : keptForReview(spec),
    onCharge: (charge) => journal.append({ type: 'model_charged', charge }),
  });
  const tools = workspace
    ? await builtInTools(spec.agent.tools, {
        spec,
        workspace,
        sandbox: services.sandbox,
        settings: services.toolSettings,
        models: services.models,
        meter: meter('work'),
        delegation: delegationOf(run, earlier, workspace),
        proposeTeam: (objective) => proposeFromAgent(run, objective),
        commandTimeMs: spec.policy.commandTimeMs,
        heldBack: (path) => heldNote(spec, path),
      })
    : [];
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

function keptForReview(spec: RunSpec): Micros {
  return spec.policy.review ? Math.floor(heldBack(spec) / 3) : 0;
}

function heldNote({ source, policy }: RunSpec, path: string): string | undefined {
  if (!source.installation || !heldReason(path, policy.agentDirs)) return undefined;
  return 'Muster does not publish changes to workflows or to its own files. This one will be shown to a maintainer as a patch.';
}
