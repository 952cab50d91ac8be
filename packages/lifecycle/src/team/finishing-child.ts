import { resolverAgent } from '@muster/team-planner';
import { runAccount } from '../accounts.ts';
import type { ChildRequest } from '../children/children.ts';
import { chooseModel } from '../start/plan-run.ts';
import type { Run } from '../run.ts';

/** The model and ceiling of an agent that works on a team's merge, out of what is left of the accepted total. */
export async function finishingChild({
  state: { spec },
  services: { store, models },
}: Run): Promise<Pick<ChildRequest, 'role' | 'model' | 'ceiling'>> {
  const [balance] = await store.ledger().balances([runAccount(spec)]);
  return {
    role: 'child',
    model: chooseModel(models, resolverAgent, spec.policy, {}),
    // The other half is for the review, and for any further conflict.
    ceiling: Math.min(Math.floor((balance?.available ?? 0) / 2), spec.policy.cost),
  };
}
