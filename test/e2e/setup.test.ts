import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { start } from '@muster/github-app';
import { describe, expect, onTestFinished, test } from 'vitest';
import { APP_EVENTS, APP_PERMISSIONS } from '../../apps/github-app/src/needs.ts';
import { startGitHub } from '../github/index.ts';
import type { Script } from '../models/scripted-model.ts';
import { skipPostgres, startPostgres } from '../support/postgres.ts';
import { startRelay } from '../support/relay.ts';
import { say } from '../support/scripts.ts';
import { openProject } from './local.ts';

const DIRECT = { route: 'direct', address: 'muster.example.com' };

/** A machine with no App and no model key, and a person who fills in its forms. */
async function openSetup(script: Script = () => say('Yes.'), operator?: string) {
  const github = await startGitHub({ permissions: {} });
  onTestFinished(() => github.close());
  const machine = await openProject(script, { operator });
  const { GHE_HOST, GHE_PROTOCOL } = github.env;
  const { ANTHROPIC_API_KEY: key = '', ANTHROPIC_BASE_URL } = machine.model.env;
  Object.assign(machine.env, { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined });
  const site = { HOST: '127.0.0.1', PORT: '0', LOG_LEVEL: 'fatal', GHE_HOST, GHE_PROTOCOL };
  const env: Record<string, string | undefined> = { ...machine.env, ...site, ANTHROPIC_BASE_URL };

  const told: string[] = [];
  const boot = (role?: 'web') => start(env, { role, tell: (line) => told.push(line) });
  const link = () =>
    new URL(
      told
        .join(' ')
        .match(/http\S+token=\S+/g)!
        .at(-1)!,
    );
  let server = await boot();
  onTestFinished(() => server.close());
  const cookie = (await fetch(link(), { redirect: 'manual' })).headers.getSetCookie()[0]!.split(';')[0]!;

  async function visit(path: string, form?: Record<string, string>, headers: Record<string, string> = {}) {
    const { origin } = link();
    const reply = await fetch(`${origin}/setup${path}`, {
      headers: { cookie, origin, ...headers },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
    return { status: reply.status, text: await reply.text() };
  }

  /** Posts the page's form to GitHub, and gives the path that GitHub sends the person back to. */
  async function register(headers?: Record<string, string>) {
    const { text } = await visit('', undefined, headers);
    const manifest = /name="manifest" value="(.*?)"/.exec(text)![1]!.replaceAll('&quot;', '"');
    const action = /action="(http.*?)"/.exec(text)![1]!;
    await fetch(action, { method: 'POST', body: new URLSearchParams({ manifest }) });
    return `/created${new URL(action).search}&code=${github.registrations.at(-1)!.code}`;
  }

  return {
    github,
    machine,
    env,
    key,
    told,
    link,
    visit,
    register,
    path: (name: string) => join(machine.home, name),
    async createApp() {
      await visit('/address', DIRECT);
      await visit(await register());
    },
    async restart(role?: 'web') {
      await server.close();
      server = await boot(role);
    },
  };
}

describe('the guided set-up', { timeout: 120_000 }, () => {
  test('survives a restart at every step, becomes the App, and leaves its secrets for later', async () => {
    const setup = await openSetup(undefined, '# Ours\nreview: false\n');
    const { github, machine, visit, path } = setup;
    await visit('/address', DIRECT);
    await setup.restart();
    const back = await setup.register();
    expect(github.registrations[0]).toMatchObject({
      organisation: undefined,
      manifest: {
        public: false,
        hook_attributes: { url: 'https://muster.example.com/api/github/webhooks' },
        callback_urls: ['https://muster.example.com/dashboard/auth/callback'],
        default_permissions: APP_PERMISSIONS,
        default_events: APP_EVENTS,
      },
    });
    await visit(back);
    await setup.restart();
    expect(statSync(path('setup.json')).mode & 0o777).toBe(0o600);
    await visit('/model', { provider: 'Anthropic', key: ` ${setup.key}\n` });
    expect(machine.model.requests.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([16]);
    await setup.restart();

    expect((await visit('/ceiling', { ceiling: 'lots' })).text).toContain('not an amount of dollars');
    expect((await visit('/ceiling', { ceiling: '$1,250' })).text).toContain('then comment /agents');
    expect(readFileSync(path('muster.yml'), 'utf8')).toBe('# Ours\nreview: false\nmonthly_cost: 1250\n');
    expect(statSync(path('credentials.json')).mode & 0o777).toBe(0o600);
    expect(existsSync(path('setup.json'))).toBe(false);
    expect((await visit('')).status).toBe(404);
    expect((await fetch(setup.link())).status).toBe(404);
    expect((await fetch(`${setup.link().origin}/readyz`)).status).toBe(200);

    const toldBefore = [...setup.told];
    await setup.restart();
    expect(setup.told).toEqual(toldBefore);
    // This shell has neither the key, nor the address of the model or of GitHub, and its database is a project's.
    Object.assign(machine.env, { DATABASE_URL: 'not the server’s' });
    const { stdout } = await machine.cli(['doctor']);
    for (const subject of ['database', 'fast', 'App', 'permissions'])
      expect(stdout).toContain(`✓ ${subject}`);

    // Another App's id gets none of this one's secrets.
    await expect(start({ ...setup.env, APP_ID: '7' }, { tell() {} })).rejects.toThrow(
      'WEBHOOK_SECRET is not',
    );
  });

  test('heeds only the token, its own forms and its own `state`', async () => {
    const { github, visit, register, link } = await openSetup();
    const relay = await startRelay();
    const viaRelay = { route: 'relay', relay: relay.url };
    expect((await fetch(`${link().href}x`, { redirect: 'manual' })).headers.getSetCookie()).toEqual([]);
    expect((await visit('/address', viaRelay, { cookie: '' })).status).toBe(401);
    expect((await visit('/address', viaRelay, { origin: relay.url })).status).toBe(403);
    expect((await visit('/ceiling', { ceiling: '5' })).text).toContain('How will GitHub reach');
    await visit('/address', { ...viaRelay, ...DIRECT });
    expect(relay.requests).toEqual([]);

    const back = await register({ 'x-forwarded-proto': 'https', 'x-forwarded-host': 'muster.example.com' });
    expect(github.registrations[0]!.manifest.redirect_url).toBe('https://muster.example.com/setup/created');
    expect((await visit(back, undefined, { cookie: '' })).status).toBe(401);
    expect((await visit(back.replace('state=', 'state=x'))).text).toContain('not for the App');
    expect(github.requests).toEqual([]);
    expect((await visit(back)).text).toContain('its key is saved');
    // A reload, or an older tab, changes nothing.
    expect((await visit(back)).status).toBe(200);
    expect((await visit('/back', {})).text).toContain('its key is saved');
  });

  test('reads answers as people type them, and says what is wrong with the rest', async () => {
    const { visit, github } = await openSetup();
    for (const organisation of [' acme ', '@acme', 'acme/', `${github.url}/acme/`, 'github.com/orgs/acme'])
      expect((await visit('/address', { ...DIRECT, organisation })).text).toContain('/organizations/acme/');
    await visit('/back', {});

    for (const [form, problem] of [
      [{ organisation: '<b>A & Co' }, '“&lt;b&gt;A &amp; Co” is not an organisation’s login'],
      [{ address: '' }, 'with no path'],
      [{ address: 'https://example.com/muster' }, 'with no path'],
      [{ address: 'localhost:3000' }, 'choose the relay'],
      [{ route: '' }, 'Choose how GitHub'],
    ] as const) {
      const { status, text } = await visit('/address', { ...DIRECT, ...form });
      expect([status, text]).toEqual([422, expect.stringContaining(problem)]);
    }
  });

  test('a fault at GitHub or the provider can be tried again', async () => {
    const turns = [{ status: 401, error: 'No such key: dummy-typo' }, say('Yes.')];
    const setup = await openSetup(() => turns.shift()!);
    const { github, visit } = setup;
    await visit('/address', DIRECT);
    const stale = await setup.register();
    github.clock.advance(61 * 60_000);
    expect((await visit(stale)).text).toContain('over an hour old');
    const back = await setup.register();
    github.faults.fail(502, 'POST /app-manifests/{code}/conversions');
    expect((await visit(back)).text).toContain('Reload this page');
    await visit(back);

    const refused = await visit('/model', { provider: 'Anthropic', key: 'dummy-typo' });
    expect(refused.text).toMatch(/No such key.*Check that the box below holds/);
    expect(refused.text).not.toContain('dummy-typo');
    await visit('/model', { provider: 'Anthropic', key: setup.key });

    github.faults.fail(403, 'GET /app');
    expect((await visit('/ceiling', { ceiling: '5' })).text).toContain('GitHub did not accept the App');
    expect((await visit('/ceiling', { ceiling: '5' })).text).toContain('Muster is running');
  });

  test('tries a key that the environment has already', async () => {
    const setup = await openSetup();
    setup.env.ANTHROPIC_API_KEY = setup.key;
    await setup.restart();
    await setup.createApp();
    expect((await setup.visit('')).text).toContain('ANTHROPIC_API_KEY');
    expect((await setup.visit('/model', {})).text).toContain('answered');
  });

  test.skipIf(skipPostgres)('workers that share its home wait for it, and then answer', async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const setup = await openSetup();
    const { env, github, visit } = setup;
    env.DATABASE_URL = await postgres.createDatabase();
    await setup.restart('web');
    const startWorker = (signal?: AbortSignal) => start(env, { role: 'worker', tell() {}, signal });
    await (await startWorker(AbortSignal.abort())).close();
    const waiting = startWorker();

    await setup.createApp();
    await visit('/model', { provider: 'Anthropic', key: setup.key });
    await visit('/ceiling', { ceiling: '5' });
    const worker = await waiting;
    onTestFinished(() => worker.close());
    github.deliverTo(`${setup.link().origin}/api/github/webhooks`);
    const issue = github.createRepository({ files: { 'README.md': 'A shop.' } }).openIssue();
    issue.comment('/agents');
    expect((await github.until(() => issue.botComment('debugger'))).body).toContain('explorer');
  });

  test('does not open for half an App, a worker with no database or a damaged file', async () => {
    const { env, github, path } = await openSetup();
    const starting = (more: object, role?: 'worker') => start({ ...env, ...more }, { role, tell() {} });
    await expect(starting({ ...github.env, WEBHOOK_SECRET: '' })).rejects.toThrow('WEBHOOK_SECRET is not');
    await expect(starting({ WEBHOOK_SECRET: 'dummy-secret' })).rejects.toThrow('APP_ID is not set');
    await expect(starting({}, 'worker')).rejects.toThrow('Set DATABASE_URL');
    writeFileSync(path('credentials.json'), '{ "WEBHOOK_SECRET": dummy }');
    await expect(starting({})).rejects.toThrow(/credentials\.json\. It is not the JSON/);
  });
});
