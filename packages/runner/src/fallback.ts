import type { ModelChoice, RunState } from '@muster/events';
import { NoCallFits } from '@muster/models';
import type { Runtime } from './runtime.ts';

/** Early enough that the cheaper model has room to finish before what is held back for the report. */
const SPENT_SHARE = 0.6;

/** The model that a run's next call goes to. */
export function modelOf({ spec, dropped }: RunState): ModelChoice {
  return dropped ? { ...spec.model, ...spec.model.fallback } : spec.model;
}

/** Moves a run to its `fallback_model`, once: when most of its money is gone, or `error` says that no call fits. */
export async function dropToFallback(runtime: Runtime, error?: unknown): Promise<boolean> {
  const { spec, dropped } = runtime.journal.state;
  const { fallback } = spec.model;
  if (!fallback || dropped) return false;

  // A cheaper model uses no fewer tokens.
  const isDue = error ? error instanceof NoCallFits && !error.account.counts : await isMostlySpent(runtime);
  if (isDue) await runtime.journal.append({ type: 'model_dropped', model: fallback.model });
  return isDue;
}

async function isMostlySpent(runtime: Runtime): Promise<boolean> {
  const meter = runtime.meter('work');
  const [own] = await meter.ledger.balances(meter.accounts());
  return own !== undefined && own.committed >= own.account.ceiling * SPENT_SHARE;
}
