import type { Micros } from '@muster/events';

/** Limits are whole cents, so that the figure on the card is the figure in the ledger. */
export const CENT = 10_000;

const PLANNING_SHARE = 0.15;
const FINISHING_SHARE = 0.1;

export function wholeCents(amount: Micros): Micros {
  return Math.floor(amount / CENT) * CENT;
}

/** What planning has cost so far, and what is kept for merging and review. */
export function overheadOf(teamCeiling: Micros, planningCost: Micros): Micros {
  return Math.ceil((planningCost + teamCeiling * FINISHING_SHARE) / CENT) * CENT;
}

/** The next planner's ceiling, and what is sure to be left for specialists when it has spent all of that. */
export function allowanceFor(
  teamCeiling: Micros,
  planningCost: Micros,
): { planner: Micros; specialists: Micros } {
  const planner = Math.floor(teamCeiling * PLANNING_SHARE);
  return { planner, specialists: wholeCents(teamCeiling - overheadOf(teamCeiling, planningCost + planner)) };
}
