import { messageOf, type Micros, type ModelChoice, MusterError } from '@muster/events';
import type { Engine } from './engine.ts';

const TIMEOUT_MS = 45_000;
const MOST_SPENT = { id: 'trial', label: 'the ceiling for trying models', ceiling: 100_000 };

/** Only a real call shows that a model's key and name are right. Gives what that call cost. */
export async function tryModel({ models, store }: Engine, choice: ModelChoice): Promise<Micros> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let spent = 0;
  try {
    await models.call({
      choice,
      system: 'Answer in one word.',
      messages: [{ role: 'user', text: 'Ready?' }],
      tools: [],
      mayCallTools: false,
      maxOutputTokens: 16,
      cacheKey: 'trial',
      meter: {
        ledger: store.ledger(),
        runId: 'trial',
        accounts: () => [MOST_SPENT],
        holdBack: 0,
        onCharge: async ({ cost }) => void (spent += cost),
      },
      signal,
    });
    return spent;
  } catch (error) {
    throw new MusterError(
      signal.aborted
        ? `${choice.model} did not answer in time. Check its base URL and the network.`
        : messageOf(error),
    );
  }
}
