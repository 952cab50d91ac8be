import { expect, test } from 'vitest';
import { say } from '../support/scripts.ts';
import { expectAnsweredOnce } from './audit.ts';
import { openCluster } from './cluster.ts';
import { TILL } from './till.ts';

const INSTALLATIONS = 50;
const MENTIONS_EACH = 20;
const DELIVERIES_AT_ONCE = 10;

test('a burst of 1,000 mentions over 50 installations is answered once each, within GitHub’s limits', async (context) => {
  const owners = Array.from({ length: INSTALLATIONS }, (_, index) => `owner-${index}`);
  const operator = `owners: [${owners.join(', ')}]\nreview: false`;
  const cluster = await openCluster(context, { database: 'SQLite', script: () => say('Hello.'), operator });
  const { github, store } = cluster;
  const server = await cluster.start();
  github.deliverTo(`${server.url}/api/github/webhooks`, { concurrency: DELIVERIES_AT_ONCE });

  const held = github.faults.holdDeliveries();
  const mentions = owners.flatMap((owner) => {
    const repository = github.createRepository({ owner, files: TILL });
    return Array.from({ length: MENTIONS_EACH }, () => ({
      repository,
      issue: repository.openIssue({ body: '@greeter hello' }),
    }));
  });
  const startedAt = performance.now();
  held.release('shuffled');
  for (const { issue } of mentions) await cluster.said(issue, '[receipt]');
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  await cluster.idle();

  const deliveries = github.deliveries.filter(({ name }) => name === 'issues');
  // On a machine so slow that GitHub gave up waiting, the mention is caught up, and that shows in the figures.
  expect(deliveries.filter(({ status, durationMs }) => status !== 200 && durationMs < 9000)).toEqual([]);
  expect(await store.runs.list({ statuses: ['completed'] })).toHaveLength(mentions.length);
  expect(cluster.model.requests).toHaveLength(mentions.length);
  for (const { repository, issue } of mentions) expectAnsweredOnce(repository, issue, issue.url);
  expect(github.breaches).toEqual([]);

  const times = deliveries
    .map(({ durationMs }) => Math.round(durationMs))
    .toSorted((first, second) => first - second);
  const percentile = (share: number) => times[Math.ceil(times.length * share) - 1];
  console.log(
    `Burst: acknowledged in ${percentile(0.5)} ms at the median and ${percentile(0.99)} ms at p99. All were answered in ${seconds} s.`,
  );
});
