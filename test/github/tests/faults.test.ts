import { rateLimitWaitMs } from '@muster/github';
import { expect, test } from 'vitest';
import { setUp } from './set-up.ts';

const createComment = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments';

test('a dropped delivery is listed as failed, and is redelivered under its GUID', async () => {
  const { github, app, pull, events, received } = await setUp();
  github.faults.dropDelivery('issue_comment.created');
  for (const body of ['lost', 'two', 'three']) pull.comment(body);
  expect(await received()).toHaveLength(2);

  const deliveries = await app.paginate('GET /app/hook/deliveries', { per_page: 2 });
  expect(deliveries.map((delivery) => delivery.status_code)).toEqual([200, 200, 502]);
  const { id, guid } = deliveries[2]!;
  expect(String(id)).toMatch(/^\d{19}$/);
  await app.request(`POST /app/hook/deliveries/${id}/attempts`);
  await github.delivered();
  expect(events[2]).toMatchObject({ id: guid, payload: { comment: { body: 'lost' } } });
  github.clock.advance(4 * 24 * 3_600_000);
  expect(await app.paginate('GET /app/hook/deliveries')).toEqual([]);
});

test('deliveries can be repeated, delayed and reordered', async () => {
  const { github, pull, events, received } = await setUp();
  github.faults.repeatDelivery();
  github.faults.delayDelivery(20, 'pull_request.labeled');
  pull.comment('twice');
  pull.label('late');
  pull.close();
  expect((await received()).slice(2)).toEqual(['pull_request.closed', 'pull_request.labeled']);
  expect(events[0]?.id).toBe(events[1]?.id);

  const held = github.faults.holdDeliveries('issue_comment');
  pull.comment('first').delete();
  expect(await received()).toHaveLength(4);
  held.release('reversed');
  expect((await received()).slice(4)).toEqual(['issue_comment.deleted', 'issue_comment.created']);
});

test('a failed call writes nothing, and a lost reply still writes', async () => {
  const { github, rest, pull, thread } = await setUp();
  const post = (body: string) => rest.issues.createComment({ ...thread, body });
  github.faults.fail(502, createComment);
  await expect(post('failed')).rejects.toMatchObject({ status: 502 });
  github.faults.fail(429, /comments$/, 7);
  await expect(post('limited')).rejects.toMatchObject({
    status: 429,
    response: { headers: { 'retry-after': '7' } },
  });
  const lost = github.faults.loseReply(createComment);
  await expect(post('lost')).rejects.toThrow(/closed|reset/i);
  await post('fine');
  expect(pull.botComments().map(({ body }) => body)).toEqual(['lost', 'fine']);
  expect(lost.hits).toBe(1);
});

test('a rate strikes the same calls for the same seed', async () => {
  const statuses = async (seed: number) => {
    const { github, rest, where } = await setUp({ seed });
    github.faults.fail(503, { match: /^GET /, rate: 0.5 });
    for (let call = 0; call < 12; call++) await rest.repos.get(where).catch(() => {});
    return github.requests.map(({ status }) => status);
  };
  const first = await statuses(1);
  expect(first).toEqual(expect.arrayContaining([200, 503]));
  expect(await statuses(1)).toEqual(first);
  expect(await statuses(2)).not.toEqual(first);
});

test('the 81st write in a minute is refused until the clock moves', async () => {
  const { github, rest, thread } = await setUp();
  const react = () => rest.reactions.createForIssue({ ...thread, content: 'eyes' });
  for (let call = 0; call < 80; call++) await react();
  await expect(react()).rejects.toMatchObject({
    status: 403,
    response: { headers: { 'retry-after': expect.stringMatching(/^\d+$/) } },
  });
  expect(github.breaches).toMatchObject([{ limit: 'contentPerMinute' }]);
  github.clock.advance(60_000);
  expect((await react()).status).toBe(200);
});

test('the hourly allowances are separate, and reset', async () => {
  const { github, octokit, rest, client, repository, where } = await setUp({
    limits: { requestsPerHour: 1, graphqlPerHour: 1 },
  });
  expect((await rest.repos.get(where)).headers['x-ratelimit-remaining']).toBe('0');
  await expect(rest.repos.get(where)).rejects.toThrow('API rate limit exceeded');
  const query = () => octokit.graphql('{ nodes(ids: []) { id } }');
  await query();
  const spent = await query().catch((error) => error);
  expect(spent).toMatchObject({ errors: [{ type: 'RATE_LIMIT' }] });
  expect(rateLimitWaitMs(spent)).toBe(60_000);
  github.clock.advance(3_600_000);
  expect((await client(github.installationToken(repository)).repos.get(where)).status).toBe(200);
});

test('a slow call counts against the concurrency limit, and does not hold up closing', async () => {
  const { github, rest, where } = await setUp({ limits: { concurrent: 1 } });
  await rest.repos.get(where);
  const slow = github.faults.latency(3_600_000, /^GET /);
  const stalled = rest.repos.get(where).catch(() => 'cut off');
  await github.until(() => slow.hits);
  await expect(rest.repos.get(where)).rejects.toMatchObject({ status: 403 });
  expect(github.breaches).toMatchObject([{ limit: 'concurrent' }]);
  await github.close();
  expect(await stalled).toBe('cut off');
});
