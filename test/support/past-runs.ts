import type { EventBody } from '@muster/events';
import type { Store } from '@muster/store';
import { storedSpec } from './stores.ts';

const AGENTS = ['debugger', 'explorer', 'debugger', 'test-runner', 'verifier', 'general', 'debugger'];
const MODELS = ['anthropic/large', 'anthropic/large', 'anthropic/small', 'openai/large', 'google/small'];
const PEOPLE = ['maintainer', 'maintainer', 'admin'];
const TASK =
  'Find out why the checkout total is wrong when a coupon and a gift card are used together, and mend it. ';
const REPORT =
  'The coupon is applied after the gift card has been taken off, so its percentage is of too small an amount. ';

/** A made-up finished run, written as a real one is. The same number gives the same run. */
export async function storePastRun({ runs }: Store, number: number, repository: string, person?: string) {
  const pick = (names: string[]) => names[number % names.length]!;
  const [id, name, model] = [`r${number.toString(36).padStart(9, '0')}`, pick(AGENTS), pick(MODELS)];
  const spec = storedSpec(id);
  await runs.create(
    {
      ...spec,
      agent: { ...spec.agent, name },
      task: TASK.repeat(2),
      requestedBy: person ?? pick(PEOPLE),
      thread: `${repository}#${number + 1}`,
      source: { ...spec.source, repository },
      model: { ...spec.model, model },
      policy: { ...spec.policy, repositoryDayCost: 5_000_000 },
    },
    [],
  );

  const cost = 20_000 + ((number * 7919) % 400) * 1000;
  const usage = { fresh: 4000, cacheRead: 31_000, cacheWrite: 2000, output: 900 };
  const change = ['debugger', 'general'].includes(name)
    ? { base: 'a1b2c3d', patch: '', files: [] }
    : undefined;
  const report = REPORT.repeat(2);
  const applied: EventBody[] = [
    { type: 'decision_made', decision: 'apply', by: 'admin' },
    { type: 'decision_carried_out' },
  ];
  await runs.append(id, [
    { type: 'model_charged', charge: { model, usage, cost, reserved: cost, confirmed: true } },
    {
      type: 'subagent_end',
      status: 'completed',
      reason: 'done',
      report,
      costUsd: cost / 1e6,
      citations: [],
      held: [],
      change,
    },
    ...(change && number % 4 > 0 ? applied : []),
  ]);
}
