import { expect, it, vi } from 'vitest';
import { callerOf, dashboardEnv, signIn } from '../support/dashboard.ts';
import { hang, playing, say } from '../support/scripts.ts';
import { SHOP } from '../support/shop.ts';
import { cast, proposal } from '../support/teams.ts';
import { openWorld } from './world.ts';

it('shows a person only the repositories that they can write to, on every route and the stream', async () => {
  const world = await openWorld(hang, { env: await dashboardEnv() });
  const vault = world.github.createRepository({ name: 'vault', files: SHOP, private: true });
  vault.setRole('maintainer', 'read');
  const url = world.url();
  const [admin, maintainer, outsider] = await Promise.all([
    signIn(url, 'admin'),
    signIn(url, 'maintainer'),
    signIn(url, 'outsider'),
  ]);
  const stream = (await maintainer.get('/events')).body!.pipeThrough(new TextDecoderStream());

  vault.openIssue().comment('@explorer where are the keys?', { as: 'admin' });
  await vi.waitUntil(() => world.model.requests.length === 1, 30_000);
  world.repository.openIssue().comment('@explorer where is the cart?');
  await vi.waitUntil(() => world.model.requests.length === 2, 30_000);
  const [shown, hidden] = (await admin.read('/runs')).lines;

  let heard = '';
  for await (const chunk of stream) if ((heard += chunk).includes(`[${shown.family}]`)) break;
  expect(new Set(heard.match(/\d+/g))).toEqual(new Set([String(shown.family)]));
  expect((await maintainer.read('/runs')).lines).toMatchObject([{ id: shown.id }]);
  expect((await maintainer.read('/overview')).running).toMatchObject([{ id: shown.id }]);
  expect(await maintainer.read('/names')).toEqual({ agent: ['explorer'], person: ['maintainer'] });
  expect((await maintainer.read('/spend')).people).toMatchObject([{ name: 'maintainer' }]);
  const csv = await (await maintainer.get('/spend.csv')).text();
  expect(csv).not.toContain(hidden.id);
  expect(await outsider.read('/runs')).toEqual({ lines: [] });

  const project = hidden.repository;
  const reads = [
    'runs',
    'overview',
    'names',
    'spend',
    'spend.csv',
    'settings',
    'agents',
    'agents/any',
    `runs/${hidden.id}`,
  ];
  for (const path of reads) {
    expect([path, (await maintainer.get(`/${path}?project=${project}`)).status]).toEqual([path, 404]);
    expect([path, (await callerOf(url, 'muster_session=made-up').get(`/${path}`)).status]).toEqual([
      path,
      401,
    ]);
  }
  const body = { project, changes: {}, scope: 'repository', name: 'x', text: '', id: 'x', version: '' };
  const controls = ['stop', 'answer', 'accept', 'decide', 'retry'].map(
    (control) => `runs/${hidden.id}/${control}`,
  );
  for (const path of [...controls, 'settings', 'agents/check', 'agents/save', 'agents/delete'])
    expect([path, (await maintainer.post(`/${path}`, body)).status]).toEqual([path, 404]);

  for (const origin of ['http://127.0.0.1:1', 'null', ''])
    expect((await maintainer.post(`/runs/${shown.id}/stop`, {}, origin)).status).toBe(403);
  world.repository.setRole('maintainer', 'read');
  expect((await maintainer.post(`/runs/${shown.id}/stop`)).status).toBe(403);
  expect((await maintainer.get(`/runs/${shown.id}`)).status).toBe(404);
  expect((await world.runs()).map(({ status }) => status)).toEqual(['running', 'running']);

  await admin.post('/auth/sign-out');
  expect((await admin.get('/runs')).status).toBe(401);
});

it('refuses a sign-in that this browser did not start, and returns only to the dashboard', async () => {
  const world = await openWorld(hang, { env: await dashboardEnv() });
  const visit = (address: string, cookie = '') => fetch(address, { redirect: 'manual', headers: { cookie } });
  const started = await visit(`${world.url()}/dashboard/auth/sign-in?next=//example.invalid/`);
  const cookie = started.headers.getSetCookie()[0]!.split(';')[0];
  const callback = (await visit(`${started.headers.get('location')}&login=admin`)).headers.get('location')!;

  expect((await visit(callback)).headers.get('location')).toBe('/dashboard/?problem=expired');
  expect((await visit(`${callback}x`, cookie)).headers.get('location')).toBe('/dashboard/?problem=expired');
  expect((await visit(callback, cookie)).headers.get('location')).toBe(`${world.url()}/dashboard/`);
  expect((await visit(callback, cookie)).headers.get('location')).toBe('/dashboard/?problem=refused');
});

it('holds each action to its role and to the operator’s maximums, and does it once', async () => {
  const report = `It is in src/cart.js. ${'Many words follow. '.repeat(2000)}`;
  const world = await openWorld(playing([say(report)]), {
    env: await dashboardEnv(),
    settings: 'review: false\nrequired_role: admin\n',
    operator: 'owners: acme\nmaximums:\n  max_cost: 1\n',
  });
  const shared = world.github.createRepository({ name: '.github', files: { 'README.md': 'Shared.' } });
  const [admin, maintainer] = await Promise.all([
    signIn(world.url(), 'admin'),
    signIn(world.url(), 'maintainer'),
  ]);
  const issue = world.repository.openIssue();
  issue.comment('@explorer --budget 0.75 =1+1 dummy-key-for-the-scripted-model', { as: 'admin' });
  const { body } = await world.result(issue);
  const [{ id, repository: project, task }] = (await admin.read('/runs')).lines;
  expect(body).toContain(`[read the whole text](${world.url()}/dashboard/runs/${id})`);
  expect(JSON.stringify([task, await admin.read(`/runs/${id}`)])).not.toContain('dummy-key');
  expect(await (await admin.get('/spend.csv')).text()).toContain(`,"'=1+1 `);

  expect(await maintainer.post(`/runs/${id}/retry`)).toEqual({
    status: 403,
    message: 'This needs admin access to acme/shop.',
  });
  const retry = await admin.post(`/runs/${id}/retry`);
  expect(await admin.post(`/runs/${id}/retry`)).toEqual(retry);
  await world.result(issue, 2);
  expect((await admin.read(`/runs/${retry.id}`)).receipt.ceilingMicros).toBe(750_000);

  const save = (changes: object, as = admin) => as.post('/settings', { project, changes });
  expect((await save({ review: 'true' }, maintainer)).status).toBe(403);
  expect((await save({ max_cost: '$2' })).message).toMatch(/over the operator’s maximum/);
  for (const changes of [
    { required_role: 'write' },
    { parallel: '9' },
    { model: 'no such' },
    { review: 'false' },
  ])
    expect((await save(changes)).status).toBe(400);
  const saved = await save({ max_cost: 'unlimited', review: '' });
  expect(await save({ max_cost: 'unlimited', review: '' })).toEqual(saved);
  const proposed = world.repository.pullRequests().map((pull) => pull.file('.github/muster.yml')!);
  expect(proposed).toEqual(['required_role: admin\nmax_cost: unlimited\n']);
  world.repository.push({ '.github/muster.yml': proposed[0]! });
  const { settings } = await admin.read(`/settings?project=${project}`);
  expect(settings[0]).toMatchObject({ key: 'max_cost', value: 'unlimited' });

  const draft = { project, scope: 'organisation', name: 'scout', text: 'Scout.\n' };
  for (const [fault, status] of [
    [{ name: '../x' }, 400],
    [{ name: 'readme' }, 400],
    [{ scope: 'user' }, 403],
  ] as const)
    expect((await admin.post('/agents/save', { ...draft, ...fault })).status).toBe(status);
  await admin.post('/agents/save', draft);
  expect(shared.pullRequests().map((pull) => pull.file('agents/scout.md'))).toEqual(['Scout.\n']);
  const [builtIn] = (await admin.read(`/agents?project=${project}`)).agents;
  const { version } = await admin.read(`/agents/${builtIn.id}?project=${project}`);
  expect((await admin.post('/agents/delete', { project, id: builtIn.id, version })).status).toBe(403);
});

it('accepts only the revision of a team that was shown, and retries its failed specialist', async () => {
  const roster = [
    { name: 'mapper', responsibility: 'Map it.', tools: ['read'], model: 'fast', max_cost: 0.25 },
  ];
  let isDown = true;
  const script = cast({
    planner: [proposal(roster, 'true')],
    mapper: [() => (isDown ? { status: 400 } : say('Mapped.'))],
  });
  const world = await openWorld(script, { env: await dashboardEnv(), settings: 'review: false\n' });
  const maintainer = await signIn(world.url(), 'maintainer');
  const issue = world.repository.openIssue({ body: '/team survey the cart' });
  await world.said(issue, 'Proposed team');

  const [{ id, proposal: shown }] = (await maintainer.read('/runs?state=attention')).lines;
  expect((await maintainer.post(`/runs/${id}/accept`, { revision: shown.revision + 1 })).status).toBe(409);
  await maintainer.post(`/runs/${id}/accept`, { revision: shown.revision });
  await world.result(issue);
  isDown = false;
  const retry = await maintainer.post(`/runs/${id}/retry`);
  await world.result(issue, 2);
  expect((await maintainer.read(`/runs/${retry.id}`)).line).toMatchObject({
    status: 'completed',
    canRetry: false,
  });
});
