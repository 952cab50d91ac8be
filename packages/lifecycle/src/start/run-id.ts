import { hash, randomUUID } from 'node:crypto';

const LENGTH = 10;

/** The same seed gives the same id, so a request that is handled twice starts one run. */
export function runId(seed: string = randomUUID()): string {
  const digits = BigInt(`0x${hash('sha256', seed)}`).toString(36);
  // The letter keeps an id from reading as a number or a commit.
  return `r${digits.slice(1 - LENGTH)}`;
}
