import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@muster/github-app';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startGitHub } from '../github/index.ts';
import { onPostgres, temporaryPlace } from '../support/stores.ts';
import { openWorld } from './world.ts';

const silent = () => ({ text: 'Nothing to say.' });
const statusOf = async (url: string, init?: RequestInit) => (await fetch(url, init)).status;

test('health, readiness and metrics answer, and the metrics name no repository and no money', async () => {
  const { url, repository, result, bot } = await openWorld(silent, { settings: 'review: false' });
  const issue = repository.openIssue({ body: '/explorer look around' });
  await result(issue);

  expect(await statusOf(`${url()}/healthz`)).toBe(200);
  expect(await statusOf(`${url()}/readyz`)).toBe(200);
  const metrics = await (await fetch(`${url()}/metrics`)).text();
  expect(metrics).toContain('muster_runs{status="completed"} 1');
  expect(metrics).toContain('muster_webhook_seconds_count{status="200"}');
  expect(metrics).toContain('muster_jobs_failing{kind="catch-up"} 0');
  expect(metrics).not.toMatch(/acme|shop|github-\d|maintainer|cost|usd/i);

  await bot().engine.store.close();
  expect(await statusOf(`${url()}/readyz`)).toBe(503);
  expect(await statusOf(`${url()}/healthz`)).toBe(200);
});

test('METRICS_TOKEN closes the metrics, and a body over 25 MB is refused', async () => {
  const { url } = await openWorld(silent, { env: { METRICS_TOKEN: 'dummy-token' } });
  expect(await statusOf(`${url()}/metrics`)).toBe(401);
  expect(await statusOf(`${url()}/metrics`, { headers: { authorization: 'Bearer dummy-token' } })).toBe(200);

  const body = Buffer.alloc(25 * 1024 * 1024 + 1);
  expect(await statusOf(`${url()}/api/github/webhooks`, { method: 'POST', body })).toBe(413);
});

test('a webhook that could not be stored is refused, and caught up at the next start', async () => {
  const { github, repository, bot, restart, said } = await openWorld(silent);
  const issue = repository.openIssue();
  await github.delivered();

  vi.spyOn(bot().books.deliveries, 'add').mockRejectedValue(new Error('disk full'));
  issue.comment('/muster help');
  await github.delivered();
  expect(github.deliveries.at(-1)?.status).toBe(500);

  await restart(async () => {
    issue.comment('/agents');
    await github.delivered();
  });
  await said(issue, '/muster status');
  await said(issue, 'What it does');
  expect(github.deliveries.filter(({ redelivery, status }) => redelivery && status === 200)).toHaveLength(2);
});

test('a webhook whose write hangs is not answered with the middleware’s 202', async () => {
  const { github, repository, bot } = await openWorld(silent);
  const issue = repository.openIssue();
  await github.delivered();

  const add = vi.spyOn(bot().books.deliveries, 'add').mockReturnValue(new Promise(() => {}));
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  issue.comment('/muster help');
  await vi.waitUntil(() => add.mock.calls.length > 0, 30_000);
  const [tireOfWaiting] = timers.mock.calls.findLast(([, delayMs]) => delayMs === 9000)!;
  tireOfWaiting();
  await github.delivered();
  expect(github.deliveries.at(-1)?.status).toBe(503);
});

test('a dropped webhook is asked for at the next look, once', async () => {
  const { github, repository, bot, said } = await openWorld(silent);
  const look = () => bot().engine.store.queue.send([{ kind: 'catch-up', key: 'app' }]);
  const issue = repository.openIssue();
  github.faults.dropDelivery('issue_comment.created');
  issue.comment('/muster help');
  await github.delivered();

  await look();
  await said(issue, '/muster status');
  await github.delivered();
  const saved = vi.spyOn(bot().books.catchUp, 'set');
  await look();
  await vi.waitUntil(() => saved.mock.calls.length > 0, 30_000);
  expect(github.requests.filter(({ path }) => path.endsWith('/attempts'))).toHaveLength(1);
  const { jobs } = await bot().engine.store.census();
  expect(jobs).toContainEqual(expect.objectContaining({ kind: 'catch-up', count: 1 }));
});

test('behind a relay, which accepts everything, a webhook that never arrived is asked for', async () => {
  const { github, repository, bot, url, said } = await openWorld(silent);
  await vi.waitUntil(() => bot().books.catchUp.get('app'), 30_000);
  bot().app.isRelayed = true;
  const issue = repository.openIssue();
  await github.delivered();

  const relay = createServer((_, response) => response.end());
  onTestFinished(() => relay.close().closeAllConnections());
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  github.deliverTo(`http://127.0.0.1:${(relay.address() as AddressInfo).port}`);
  issue.comment('/muster help');
  await github.delivered();

  github.deliverTo(`${url()}/api/github/webhooks`);
  await bot().engine.store.queue.send([{ kind: 'catch-up', key: 'app' }]);
  await said(issue, '/muster status');
  expect(github.deliveries.filter(({ redelivery }) => redelivery)).toHaveLength(1);
});

async function environment(place: { home: string; databaseUrl?: string }) {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const local = { PATH: process.env.PATH, HOST: '127.0.0.1', PORT: '0', LOG_LEVEL: 'fatal' };
  return {
    github,
    env: { ...local, ...github.env, MUSTER_HOME: place.home, DATABASE_URL: place.databaseUrl },
  };
}

test('GITHUB_API_URL serves in place of GHE_HOST', async () => {
  const { github, env } = await environment(await temporaryPlace());
  const app = await serve({ ...env, GHE_HOST: undefined, GITHUB_API_URL: `${github.apiUrl}/` });
  onTestFinished(() => app.close());
  github.deliverTo(app.webhookUrl!);
  const issue = github.createRepository({ files: { 'a.txt': 'a' } }).openIssue({ body: '/muster help' });
  expect((await github.until(() => issue.botComment())).body).toContain('/muster status');
});

test('a role needs PostgreSQL', async () => {
  const { env } = await environment(await temporaryPlace());
  await expect(serve(env, 'web')).rejects.toThrow('Set DATABASE_URL');
});

onPostgres((newPlace) => {
  test('the web role only stores, and a worker that takes no webhooks answers', async () => {
    const { github, env } = await environment(await newPlace());
    const web = await serve(env, 'web');
    onTestFinished(() => web.close());
    github.deliverTo(web.webhookUrl!);
    const issue = github.createRepository({ files: { 'a.txt': 'a' } }).openIssue({ body: '/muster help' });
    await github.delivered();
    expect(await (await fetch(`${web.url}/metrics`)).text()).toContain('muster_jobs{kind="inbox"} 1');
    expect(github.requests.map(({ route }) => route)).toEqual(['GET /app']);

    const worker = await serve({ ...env, WORKER_PORT: '0' }, 'worker');
    onTestFinished(() => worker.close());
    await github.until(() => issue.botComment('/muster status'));
    expect(await statusOf(`${worker.url}/readyz`)).toBe(200);
    expect(await statusOf(`${worker.url}/api/github/webhooks`, { method: 'POST' })).toBe(404);
  });
});
