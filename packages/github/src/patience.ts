import { HOUR_MS, type RunState } from '@muster/events';
import { rateLimitWaitMs, statusOf } from './client.ts';

const SHORTEST_WAIT_MS = 1000;
const LONGEST_OUTAGE_MS = HOUR_MS;

/** A run waits for as long as a rate limit asks, and through the first hour of an outage, looking less and less often. */
export function patience(error: unknown, { queuedAt }: RunState): number | undefined {
  const ageMs = Date.now() - queuedAt;
  const isOutage = (statusOf(error) ?? 0) >= 500 && ageMs < LONGEST_OUTAGE_MS;
  return rateLimitWaitMs(error) ?? (isOutage ? Math.max(SHORTEST_WAIT_MS, Math.round(ageMs / 8)) : undefined);
}
