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

/** What counts against the time ceiling: its own work, and each step's wait for its children. */
export function timeUsed(tree: RunTree): number {
  const { state } = tree;
  const delegated = delegatesOf(tree);
  if (state.spec.role === 'team') return state.activeMs + timeInSequence(delegated);
  const batches = Map.groupBy(delegated, (child) => {
    const started = state.children.find(({ childId }) => childId === child.state.id);
    return state.calls.find((call) => call.id === started?.callId)?.step;
  });
  const waits = [...batches.values()].map((batch) => timeInTurns(batch, state.spec.policy.parallel));
  return waits.reduce((sum, wait) => sum + wait, state.activeMs);
}

/** Each child starts when one of the places comes free. */
function timeInTurns(children: RunTree[], places: number): number {
  const freeAt = Array.from({ length: places }, () => 0);
  for (const child of children) {
    const earliest = Math.min(...freeAt);
    freeAt[freeAt.indexOf(earliest)] = earliest + timeUsed(child);
  }
  return Math.max(...freeAt);
}

/** The longest chain of children in which each was started after the one before it had ended. */
function timeInSequence(children: RunTree[]): number {
  const chains: { last: RunState; ms: number }[] = [];
  for (const child of children) {
    const before = chains.filter(({ last }) => last.result && last.updatedAt <= child.state.queuedAt);
    chains.push({ last: child.state, ms: timeUsed(child) + Math.max(0, ...before.map(({ ms }) => ms)) });
  }
  return Math.max(0, ...chains.map(({ ms }) => ms));
}

/** The children that were given work, as opposed to those that reviewed it. */
export function delegatesOf({ children }: RunTree): RunTree[] {
  return children.filter(({ state }) => state.spec.role !== 'reviewer');
}
