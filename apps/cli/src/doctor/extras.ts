import type { Finding } from '@muster/engine';
import { type Sandbox, selfTest } from '@muster/sandbox';
import { findExtras } from '@muster/tools';

/** Muster works without these, so a lack is never a fault. Nor can any be used where the sandbox is broken. */
export async function examineExtras(sandbox: Sandbox): Promise<Finding[]> {
  if (await selfTest(sandbox)) return [];
  return (await findExtras(sandbox)).map(({ name: subject, neededBy, problem }) =>
    problem
      ? { subject, status: 'skipped', text: `Optional, for ${neededBy}. ${problem}` }
      : { subject, status: 'ok', text: `The sandbox has it, for ${neededBy}.` },
  );
}
