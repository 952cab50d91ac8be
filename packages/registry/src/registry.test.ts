import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { agentJsonSchema, loadRegistry, scaffoldAgent } from './index.ts';
import { agentWith, CORE, fileOf, load, OPTIONS, withHeader } from './registry.fixture.ts';

const filesOf = (headers: Record<string, string>) =>
  Object.entries(headers).map(([path, header]) => fileOf(path, withHeader(header)));
const builtIn = { scope: 'built-in' as const, files: filesOf({ 'debugger.md': 'aliases: [debug]' }) };
const registryOf = (...folders: Record<string, string>[]) =>
  loadRegistry(
    [...folders.map((folder) => ({ scope: 'repository' as const, files: filesOf(folder) })), builtIn],
    OPTIONS,
  );

it('reads limits, models and callers in any spelling', () => {
  const header =
    'model: [GPT-5, sonnet]\neffort: High\nmaxTurns: "9"\nsteps: 7\nmax_cost: $0.50\ntimeout_mins: 2';
  expect(agentWith(`${header}\nuser-invokable: false\ninfer: false\noutput: {type: object}`)).toMatchObject({
    models: ['GPT-5', 'sonnet'],
    thinking: 'high',
    maxSteps: 7,
    maxCost: 500_000,
    timeoutMs: 120_000,
    callableByPeople: false,
    callableByAgents: false,
    output: { type: 'object' },
  });
});

it('finds the same agent by reading its file alone as by reading them all', () => {
  const folders: Record<string, string>[] = [
    {
      'a.md': 'tools: read\naliases: [c]',
      'deep/a.md': 'name: b\ntools: bash',
      'debugger.md': 'disabled: true',
      'broken.md': 'tools: [',
      'listing.md': 'agents: [Code Reviewer]',
      'ruled.md': 'permission: { task: { Code Reviewer: deny } }',
    },
    { 'a.md': '', 'b.md': 'tools: grep', 'c.md': 'name: Code Reviewer', 'broken.md': '' },
  ];
  const whole = registryOf(...folders);
  for (const name of [...whole.names(), 'debugger'])
    expect(registryOf(...folders).find(name)).toEqual(whole.find(name));
});

it('finds by handle before alias, in any case', () => {
  const registry = registryOf({ 'x/My.Review.agent.md': 'name: Code Reviewer\naliases: debugger' });
  expect(registry.find('MY.review')).toMatchObject({
    agent: { name: 'my.review', displayName: 'Code Reviewer' },
  });
  expect(registry.find('Code Reviewer')).toBe(registry.find('my.review'));
  expect(registry.find('debugger')).toMatchObject({ agent: { scope: 'built-in' } });
  expect(registry.find('constructor')).toBeUndefined();
  expect(registry.names().sort()).toEqual(['code-reviewer', 'debug', 'debugger', 'my.review']);
});

it.each(['tools: [read', 'disabled: true', 'requires_env: [TOKEN]'])(
  'keeps a wider agent hidden behind %j',
  (header) => {
    const registry = registryOf({ 'debugger.md': header, 'other.md': '' });
    expect(registry.find('debugger')).toMatchObject({ refused: { path: 'debugger.md' } });
    expect(registry.find('debug')).toBeUndefined();
    expect(registry.agents.map(({ name }) => name)).toEqual(['other']);
  },
);

it('skips an agent quietly until its variable is set', () => {
  const text = withHeader('requires_env: TOKEN');
  expect(load(text)).toMatchObject({ agents: [], problems: [] });
  expect(load(text, { env: { TOKEN: 'x' } }).names()).toEqual(['a']);
});

it('passes over files that are not agents', () => {
  const registry = registryOf({
    'README.md': '',
    'x/AGENTS.md': '',
    '._a.md': '',
    'a.txt': '',
    'readme-writer.md': '',
  });
  expect(registry.agents.map(({ name }) => name)).toEqual(['debugger', 'readme-writer']);
});

it('gives namesakes in one folder a name each, and says so', () => {
  const registry = registryOf({
    'web/qa.md': '',
    'api/qa.md': 'name: Prober',
    'qa.md': '',
    'web/qa.agent.md': '',
  });
  expect(Object.fromEntries(registry.agents.map(({ name, path }) => [name, path]))).toEqual({
    debugger: 'debugger.md',
    qa: 'qa.md',
    prober: 'api/qa.md',
    'web-qa': 'web/qa.agent.md',
    'qa-2': 'web/qa.md',
  });
  expect(registry.problems.map(({ severity }) => severity)).toEqual(['warning', 'warning', 'warning']);
});

it('reports a file hidden by a nearer folder of its own scope', () => {
  const registry = registryOf({ '.github/agents/qa.md': '' }, { '.claude/agents/qa.md': '' });
  expect(registry.find('qa')).toMatchObject({ agent: { path: '.github/agents/qa.md' } });
  expect(registry.problems).toMatchObject([{ path: '.claude/agents/qa.md', severity: 'warning' }]);
});

it('turns the names of delegates into handles', () => {
  const registry = registryOf({
    'lead.md': 'tools: Agent(Test Writer, debug)\nagents: [Test Writer]',
    'qa.md': 'name: Test Writer',
  });
  expect(registry.find('lead')).toMatchObject({ agent: { agents: ['qa'] } });
});

it('refuses a folder of over 1,000 agents with one problem', () => {
  const registry = registryOf(
    Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`a${index}.md`, ''])),
  );
  expect(registry.problems).toMatchObject([{ severity: 'error', message: expect.stringContaining('1,000') }]);
  expect(registry.find('a7')).toHaveProperty('refused');
  expect(registry.agents).toHaveLength(1);
});

it('registers an agent nearer than any file', () => {
  const registry = registryOf();
  registry.register({ name: 'Debugger', prompt: 'Find it.' });
  expect(registry.agents).toMatchObject([{ name: 'debugger', scope: 'registered', tools: CORE.split(' ') }]);
  expect(() => registry.register({ name: 'a', prompt: '', maxSteps: 0 })).toThrow('maxSteps');
});

it.each(['reviewer', 'true', 'a: #b'])('scaffolds a clean, read-only agent called %j', (name) => {
  expect(load(scaffoldAgent(name))).toMatchObject({
    agents: [{ displayName: name, tools: ['read', 'glob', 'grep'] }],
    problems: [],
  });
});

it('ships a current JSON Schema', async () => {
  const shipped = await readFile(new URL('../../../schemas/agent.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(shipped)).toEqual(agentJsonSchema());
});
