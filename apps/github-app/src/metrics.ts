import type { Bot } from '@muster/github';
import { LRUCache } from 'lru-cache';
import { Gauge, Histogram, Registry } from 'prom-client';

/** Anyone may ask for the metrics, so the database is asked no more often than this. */
const FRESH_MS = 1000;

type Census = Awaited<ReturnType<Bot['engine']['store']['census']>> & { troubledKinds: string[] };

export interface Metrics {
  registry: Registry;
  webhooks: Histogram<'status'>;
}

/** Counts and times only. No metric names a repository or a person, or holds an amount of money. */
export function createMetrics(bot: Bot): Metrics {
  const registry = new Registry();
  const latest = new LRUCache<'census', Census>({
    max: 1,
    ttl: FRESH_MS,
    fetchMethod: () => takeCensus(bot),
  });

  function gauge(
    name: string,
    help: string,
    label: string,
    read: (census: Census) => [string, number][],
  ): void {
    const metric = new Gauge({
      name,
      help,
      labelNames: [label],
      registers: [],
      async collect() {
        const values = read(await latest.forceFetch('census'));
        this.reset();
        for (const [labelValue, value] of values) this.set({ [label]: labelValue }, value);
      },
    });
    registry.registerMetric(metric);
  }

  gauge('muster_runs', 'Runs in the database.', 'status', ({ runs }) =>
    runs.map(({ status, count }) => [status, count]),
  );
  gauge('muster_jobs', 'Jobs that are waiting or running.', 'kind', ({ jobs }) =>
    jobs.map(({ kind, count }) => [kind, count]),
  );
  gauge('muster_jobs_failing', 'Jobs that have failed and are being tried again.', 'kind', ({ jobs }) =>
    jobs.map(({ kind, failing }) => [kind, failing]),
  );
  gauge(
    'muster_jobs_late_seconds',
    'How long the oldest due job has waited for a worker.',
    'kind',
    ({ jobs }) => jobs.map(({ kind, lateMs }) => [kind, lateMs / 1000]),
  );

  gauge(
    'muster_jobs_set_aside',
    'Jobs that GitHub refused, or that kept failing.',
    'kind',
    ({ troubledKinds }) =>
      [...Map.groupBy(troubledKinds, (kind) => kind)].map(([kind, { length }]) => [kind, length]),
  );

  const webhooks = new Histogram({
    name: 'muster_webhook_seconds',
    help: 'Time to verify, store and answer a webhook.',
    labelNames: ['status'],
    registers: [registry],
  });
  return { registry, webhooks };
}

async function takeCensus({ engine, books }: Bot): Promise<Census> {
  const troubles = await books.troubles.list('');
  return { ...(await engine.store.census()), troubledKinds: troubles.map(({ value }) => value.kind) };
}
