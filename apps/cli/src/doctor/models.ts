import type { Engine, Finding, Operator } from '@muster/engine';
import { messageOf, type ModelChoice, MusterError, type Policy } from '@muster/events';
import { examine } from './report.ts';

const TIMEOUT_MS = 45_000;
const MOST_SPENT = { id: 'doctor', label: 'the doctor’s ceiling', ceiling: 100_000 };

/** Every model that the settings can lead to, with its price. Only a real call shows that its key and name are right. */
export async function examineModels(
  engine: Engine,
  { fallbacks = {} }: Operator['settings'],
  { model, reviewModel }: Policy,
): Promise<Finding[]> {
  const routes = [
    ...['fast', 'default', 'reasoning'].map((tier) => [tier, tier]),
    ['model', model],
    ['review_model', reviewModel],
    ...Object.values(fallbacks).map((name) => ['fallback', name]),
  ];
  const calls = new Map<string, Promise<void>>();
  const findings = await Promise.all(
    routes.map(async ([subject, name]) => {
      if (!subject || !name) return [];
      return examine(subject, async () => {
        const choice = engine.models.choose({
          models: [{ name, by: 'request' }],
          thinking: [{ level: 'off', by: 'request' }],
        });
        calls.set(choice.model, calls.get(choice.model) ?? tryModel(engine, choice));
        await calls.get(choice.model);
        const { fresh, output } = engine.models.describe(choice).rates;
        return `${choice.model} answered. $${fresh} in, $${output} out, a million tokens.`;
      });
    }),
  );
  return onceEach(findings.flat());
}

async function tryModel({ models, store }: Engine, choice: ModelChoice): Promise<void> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    await models.call({
      choice,
      system: 'Answer in one word.',
      messages: [{ role: 'user', text: 'Ready?' }],
      tools: [],
      mayCallTools: false,
      maxOutputTokens: 16,
      cacheKey: 'doctor',
      meter: {
        ledger: store.ledger(),
        runId: 'doctor',
        accounts: () => [MOST_SPENT],
        holdBack: 0,
        onCharge: async () => undefined,
      },
      signal,
    });
  } catch (error) {
    throw new MusterError(
      signal.aborted
        ? `${choice.model} did not answer in time. Check its base URL and the network.`
        : messageOf(error),
    );
  }
}

/** With no key at all, every route has the same fault. */
function onceEach(findings: Finding[]): Finding[] {
  const groups = Map.groupBy(findings, (finding) => (finding.status === 'ok' ? finding : finding.text));
  return [...groups.values()].flatMap(([first, second]) =>
    first ? [second ? { ...first, subject: 'models' } : first] : [],
  );
}
