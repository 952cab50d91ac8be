import type { Charge, Micros } from './charge.ts';
import type { RunState } from './state.ts';

/** A run with everything that it started, in the order started. */
export interface RunTree {
  state: RunState;
  children: RunTree[];
}

export function runsOf(tree: RunTree): RunState[] {
  return [tree.state, ...tree.children.flatMap(runsOf)];
}

export function costOf(charges: Charge[]): Micros {
  return charges.reduce((sum, charge) => sum + charge.cost, 0);
}

export function totalCost(tree: RunTree): Micros {
  return costOf(runsOf(tree).flatMap((state) => state.charges));
}

/** What counts against the time ceiling: its own work, and the slowest child of each step that it waited on. */
export function timeUsed({ state, children }: RunTree): number {
  const delegated = children.filter((child) => child.state.spec.role !== 'reviewer');
  const batches = Map.groupBy(delegated, (child) => {
    const started = state.children.find(({ childId }) => childId === child.state.id);
    return state.calls.find((call) => call.id === started?.callId)?.step;
  });
  const waits = [...batches.values()].map((batch) => Math.max(...batch.map(timeUsed)));
  return waits.reduce((sum, wait) => sum + wait, state.activeMs);
}
