import { expect, it } from 'vitest';
import { loadRegistry, powersGained } from './index.ts';
import { agentIn, fileOf, OPTIONS } from './registry.fixture.ts';

const MANIFEST =
  'description: Writes notes.\ntools: [read]\nmax_cost: 0.25\ntoken_ceiling: { output: 900 }\n';

function load(files: Record<string, string>, env = {}) {
  const inFolder = Object.entries(files).map(([path, text]) => fileOf(`agents/notes/${path}`, text));
  return loadRegistry([{ scope: 'organisation', files: inFolder }], { ...OPTIONS, env });
}

it.each([
  ['agent.yaml', MANIFEST],
  ['subagent.yaml', `\uFEFF---\r\n${MANIFEST.replaceAll('\n', '\r\n')}`],
  ['agent.yml', MANIFEST.replace('\nmax', '\n---\nmax')],
  ['Agent.YAML', `\`\`\`yaml\n${MANIFEST}\`\`\`\n`],
])('reads %s, and takes the Markdown beside it as fragments, not agents', (name, manifest) => {
  const { agents, problems } = load({
    [name]: manifest,
    'index.ts': '',
    'style.md': 'Be brief.',
    '.env.json': '{}',
  });
  expect(problems).toEqual([]);
  expect(agents).toMatchObject([
    {
      name: 'notes',
      tools: ['read'],
      maxCost: 250_000,
      tokenCeilings: { output: 900 },
      program: { files: [{ path: 'index.ts' }, { path: 'style.md' }] },
    },
  ]);
});

it('gives code no tool that it does not name, and skips it without its variables', () => {
  expect(agentIn(load({ 'agent.yaml': '', 'index.ts': '' })).tools).toEqual([]);
  const files = { 'agent.yaml': 'requiresEnv: [TICKETS_TOKEN]', 'index.ts': '' };
  expect([load(files), load(files, { TICKETS_TOKEN: 'x' })].map(({ agents }) => agents.length)).toEqual([
    0, 1,
  ]);
});

it('refuses a folder with no code, too much, or a restriction that cannot be read', () => {
  const problemOf = (files: Record<string, string>) => load({ 'agent.yaml': MANIFEST, ...files }).problems[0];
  expect(problemOf({})?.message).toContain('needs an index.ts');
  expect(problemOf({ 'index.ts': 'x'.repeat(200_000), 'a.txt': 'x'.repeat(100_000) })?.message).toContain(
    '256 KB',
  );
  expect(problemOf({ 'index.ts': '', 'agent.yaml': 'name: A\ntoken_ceiling: lots' })).toMatchObject({
    line: 2,
    severity: 'error',
  });
});

it('counts changed code as a power gained', () => {
  const [before, after] = ['1', '2'].map((code) =>
    agentIn(load({ 'agent.yaml': MANIFEST, 'index.ts': code })),
  );
  expect(powersGained(before, after!)).toEqual([expect.stringContaining('run changed code')]);
});
