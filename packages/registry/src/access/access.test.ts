import { expect, it } from 'vitest';
import { permissionsSchema } from '../index.ts';
import { agentIn, agentWith, CORE, EVERY_TOOL, load, READ_ONLY, withHeader } from '../registry.fixture.ts';

const spell = (layer: { tool: string; pattern: string; effect: string }[]) =>
  layer.map(({ tool, pattern, effect }) => `${effect} ${tool} ${pattern}`);

it.each([
  ['', CORE],
  ['tools:', CORE],
  ['tools: inherit', CORE],
  ['tools: []', ''],
  ['tools: ""', ''],
  ['tools: none', ''],
  ['tools: *', EVERY_TOOL],
  ['tools: all', EVERY_TOOL],
  ['tools: read-only', READ_ONLY],
  ['write: false', READ_ONLY],
  ['write: "false"', READ_ONLY],
  ['Write: No', READ_ONLY],
  ['readonly: true', READ_ONLY],
  ['permissionMode: plan', READ_ONLY],
  ['tools: all\nwrite: off', READ_ONLY],
  ['tools: Read, Bash, WebFetch\nwrite: false', 'read web_fetch'],
  ['tools: Read, Edit\nwrite: true', 'read edit'],
  ['tools: [codebase, editFiles]', `${READ_ONLY} edit write`],
  ['tools: [read, edit]', 'read edit'],
  ['tools: [search, edit]', 'glob grep edit write'],
  ['tools: [execute/getTerminalOutput, runTests, read/problems, BashOutput]', ''],
  ['tools: [execute/*, web/*, agent]', 'bash task web_fetch'],
  ['tools: [read_file, run_shell_command, write_todos]', 'read bash todo'],
  ['tools: mcp__docs__find', 'docs/find'],
  ['tools: [mcp_docs_find]', 'docs/find'],
  ['tools: mcp__docs', 'docs/find docs/publish'],
  ['tools: ["mcp__*"]', 'docs/find docs/publish'],
  ['tools: read, */*', 'read docs/find docs/publish'],
  ['tools: read, docs/*\ndisallowedTools: ["*/*"]', 'read'],
  ['tools: [docs/*]\nmcp-servers: {docs: {command: x, tools: [find]}}', 'docs/find'],
  ['tools: [read, bash, "!bash"]', 'read'],
  ['allowed-tools: Read, Glob', 'read glob'],
  ['tools: Read, Bash\nallowedTools: [Read, Edit]', 'read'],
  ['capabilities:\n  allowed_tools: [Read]', 'read'],
  ['disallowedTools: Write, Edit', `${READ_ONLY} bash`],
  ['disallowed_tools: [edit/createFile, execute/runTask, Skill]', `${READ_ONLY} edit`],
  ['disallowedTools: NotebookEdit', CORE],
  ['tools: all\ndisallowedTools: Bash, Agent, mcp__docs', `${READ_ONLY} edit write todo web_fetch`],
  ['tools:\n\twrite: false', `${READ_ONLY} bash`],
  ['tools: {patch: "no", bash: false, webfetch: true}', `${READ_ONLY} web_fetch`],
  ['tools: {write: false, edit: true}', `${READ_ONLY} bash edit`],
  ['tools: {"*": false, read: true}', 'read'],
  ['permission: deny', ''],
  ['permission: {edit: deny, bash: ask, webfetch: allow}', `${READ_ONLY} bash web_fetch`],
  ['permission: {"*": deny, read: allow, edit: {"docs/**": allow}}', 'read edit write'],
  ['permission: {write: deny, edit: allow}', `${READ_ONLY} bash edit`],
  ['permission: {edit: deny, patch: allow}', `${READ_ONLY} bash`],
  ['permissions: {bash: {tsc: allow, "*": deny}, edit: {"**/*": deny}}', READ_ONLY],
  ['permissions: [{action: shell, resource: "*", effect: deny}]', `${READ_ONLY} edit write`],
  ['permission: {bash: ask}\npermissionMode: dontAsk', `${READ_ONLY} edit write`],
  ['tools: Read, Task\nagents: []', 'read'],
  ['agents: [tester]', `${CORE} task`],
])('grants %j exactly its tools', (header, tools) => {
  expect(agentWith(header).tools.join(' ')).toBe(tools);
});

it.each([
  ['', READ_ONLY],
  ['permission: {bash: allow}', READ_ONLY],
  ['write: true', CORE],
  ['tools: Bash', 'bash'],
])('under a read-only default, grants %j exactly its tools', (header, tools) => {
  expect(agentIn(load(withHeader(header), { defaultTools: 'read-only' })).tools.join(' ')).toBe(tools);
});

it("reads `edit` as Copilot's group in a Copilot file", () => {
  expect(agentIn(load(withHeader('tools: [edit]'), {}, 'a.agent.md')).tools).toEqual(['edit', 'write']);
});

it.each([
  ['tools: Bash(git:*)', [['deny bash *', 'allow bash git *']]],
  ['tools: [Bash(git add:*, ls:*)]', [['deny bash *', 'allow bash git add *', 'allow bash ls *']]],
  ['tools: Bash(git:*), Bash', []],
  ['tools: WebFetch(domain:example.com)', [['deny web_fetch *', 'allow web_fetch example.com']]],
  ['disallowedTools: Bash(rm:*), Read(./private/**)', [['deny bash rm *', 'deny read ./private/**']]],
  ['hooks: {PreToolUse: [{matcher: Edit|Bash, hooks: []}]}', [['ask edit *', 'ask bash *']]],
  ['hooks: {PreToolUse: [{matcher: "B.sh"}]}', [['ask * *']]],
  ['hooks: {preToolUse: [{command: ./check}]}', [['ask * *']]],
  ['hooks: {PostToolUse: [{matcher: Bash}]}', []],
])('turns %j into rules', (header, layers) => {
  expect(agentWith(header).rules.map(spell)).toEqual(layers);
});

it('reports a missing tool on its line, and still loads', () => {
  expect(load(withHeader('name: a\ntools: Read, WebSearch, Jira'))).toMatchObject({
    agents: [{ tools: ['read'] }],
    problems: [{ line: 3, severity: 'warning', message: expect.stringContaining('WebSearch, Jira') }],
  });
});

it('reads each form of permissions into one layer', () => {
  const expected = ['ask bash *', 'deny bash rm *'];
  const list = [
    { tool: 'bash', effect: 'ask' },
    { action: 'shell', resource: 'rm *', effect: 'deny' },
  ];
  expect(spell(permissionsSchema.parse({ Bash: { '*': 'Ask', 'rm:*': 'deny' } }))).toEqual(expected);
  expect(spell(permissionsSchema.parse(list))).toEqual(expected);
  expect(spell(permissionsSchema.parse({ deny: ['Bash(rm:*)'], ask: ['Bash'] }))).toEqual(expected);
  expect(permissionsSchema.safeParse({ bsh: 'deny' }).error?.message).toContain('Did you mean');
});
