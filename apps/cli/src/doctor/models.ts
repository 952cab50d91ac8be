import { type Engine, type Finding, type Operator, tryModel } from '@muster/engine';
import type { Policy } from '@muster/events';
import { examine } from './report.ts';

/** Every model that the settings can lead to, with its price. */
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
  const calls = new Map<string, Promise<unknown>>();
  const findings = await Promise.all(
    routes.map(async ([subject, name]) => {
      if (!subject || !name) return [];
      return examine(subject, async () => {
        const choice = engine.models.choose({
          models: [{ name, by: 'request' }],
          thinking: [{ level: 'off', by: 'request' }],
        });
        await calls.getOrInsertComputed(choice.model, () => tryModel(engine, choice));
        const { fresh, output } = engine.models.describe(choice).rates;
        return `${choice.model} answered. $${fresh} in, $${output} out, a million tokens.`;
      });
    }),
  );
  return onceEach(findings.flat());
}

/** With no key at all, every route has the same fault. */
function onceEach(findings: Finding[]): Finding[] {
  const groups = Map.groupBy(findings, (finding) => (finding.status === 'ok' ? finding : finding.text));
  return [...groups.values()].flatMap(([first, second]) =>
    first ? [second ? { ...first, subject: 'models' } : first] : [],
  );
}
