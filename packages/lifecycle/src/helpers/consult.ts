import { type AgentDefinition, type ModelChoice, MusterError } from '@muster/events';
import { checkedInput } from '@muster/runner';
import { affordableCeiling } from '../accounts.ts';
import { endedChild, hasChild, startChild, workOnChildHere } from '../children/children.ts';
import { chooseModel } from '../start/plan-run.ts';
import type { Run } from '../run.ts';

/** Of what a run has left, the most that one helper's input may reserve. */
const INPUT_SHARE = 0.15;
/** Its prompt, its schema and its reply take the rest. */
const CONTEXT_SHARE = 0.7;

interface Consultation {
  helper: string;
  callId: string;
  /** Makes an input of at most this many bytes, or none when so few are of no use. */
  input: (room: number) => object | undefined;
}

/**
 * Has a typed helper do something for Muster itself, at once and on the run's own budget.
 * Gives nothing when it cannot, since the run can always go on without.
 */
export async function consult(run: Run, { helper, callId, input }: Consultation): Promise<unknown> {
  try {
    if (!hasChild(run.state, callId)) {
      const { agent, model } = await findHelper(run, helper);
      const ceiling = await affordableCeiling(run.services.store, run.state.spec);
      const { contextTokens, inputMicrosPerToken } = run.services.models.describe(model);
      const affordable = (ceiling * INPUT_SHARE) / inputMicrosPerToken;
      const given = input(Math.floor(Math.min(affordable, contextTokens * CONTEXT_SHARE)));
      if (!given) return undefined;
      const checked = checkedInput(agent, given, '');
      await startChild(run, { callId, role: 'child', agent, task: '', input: checked, model, ceiling });
    }
  } catch (error) {
    if (error instanceof MusterError) return undefined;
    throw error;
  }
  await workOnChildHere(run, callId);
  return (await endedChild(run, callId)).result.output;
}

async function findHelper(
  { site, services, state: { spec } }: Run,
  name: string,
): Promise<{ agent: AgentDefinition; model: ModelChoice }> {
  const found = (await site.registry()).find(name);
  if (!found || !('agent' in found)) throw new MusterError(`There is no agent called ${name}.`);
  // Nobody asked for it to start, so a project's own version gets no tools either.
  const agent = { ...found.agent, tools: [] };
  return { agent, model: chooseModel(services.models, agent, spec.policy, {}, spec.model) };
}
