import { type Micros, NO_USAGE, type Usage } from '@muster/events';
import type { Route } from './catalogue.ts';
import { ProviderFailure } from './errors.ts';
import { explain, faultOf, isRejection } from './fault.ts';
import type { Meter } from './models.ts';
import type { Demand, Reservations } from './reservations.ts';

const TIMEOUT_MS = 240_000;

/** One request that a tool makes of a provider. */
export interface Errand<Result> {
  route: Route;
  demand: Demand;
  meter: Meter;
  signal: AbortSignal;
  send(terms: {
    outputTokens: number;
    abortSignal: AbortSignal;
  }): Promise<{ result: Result; usage: Usage; fee: Micros }>;
}

/** Reserves, sends and settles. It is tried once: the agent reads the failure and decides whether to pay for another. */
export async function runErrand<Result>(
  reservations: Reservations,
  errand: Errand<Result>,
): Promise<{ result: Result; cost: Micros }> {
  const { route, meter, signal } = errand;
  const hold = await reservations.reserveFor(errand.demand, route, { meter, signal });
  const abortSignal = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
  const { result, usage, fee } = await errand
    .send({ outputTokens: hold.outputTokens, abortSignal })
    .catch(async (error: unknown) => {
      const fault = faultOf(error);
      await reservations.settle(hold, isRejection(fault) ? 'rejected' : NO_USAGE, meter);
      signal.throwIfAborted();
      throw new ProviderFailure(explain(fault, route, 1));
    });
  return { result, cost: await reservations.settle(hold, { ...usage, fee }, meter) };
}
