import { existsSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import type { Script } from '../models/scripted-model.ts';
import { agentFile, cast, isAbout, task, together, toolOutputs } from '../support/casts.ts';
import { MCP_PROGRAM, startMcpServer } from '../support/mcp-server.ts';
import { call, lastText, playing, say } from '../support/scripts.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

const TOKEN = 'dummy-token-for-the-tickets';
const calling = (tool: string, input = {}) => ({ tool, input });

it('an agent uses servers over HTTP and stdio under the rules, and no token reaches the model', async () => {
  using http = await startMcpServer(TOKEN);
  const whoAmI: Script = ({ tools }) =>
    together(...tools.filter((tool) => tool.includes('who_am_i')).map((tool) => calling(tool)));
  const world = await openWorld(
    playing([
      together(
        calling('tickets__find', { id: 7 }),
        calling('tickets__find', { id: 'seven' }),
        calling('tickets__close', { id: 13 }),
        calling('tickets__close', { id: 7 }),
      ),
      whoAmI,
      say('Ticket 7 is closed.'),
    ]),
    {
      env: { TICKETS_TOKEN: TOKEN, DESK_KEY: 'dummy' },
      operator: `mcp_servers:
  tickets: { url: "${http.url}", token_env: TICKETS_TOKEN, tools: [find, close, who.am.i] }
  desk: { command: "${process.execPath}", args: ["${MCP_PROGRAM}"], pass_env: [DESK_KEY] }
  locked: { url: "${http.url}" }`,
      settings: `permissions: { tickets/close: { '*': ask, '*13*': deny } }`,
      files: { '.github/agents/triager.md': agentFile('tools: tickets/*, mcp__desk__who.am.i, locked/find') },
    },
  );
  const issue = world.repository.openIssue({ body: '@triager close ticket 7' });
  const question = await world.said(issue, 'needs approval');
  expect([question.body, http.closed]).toEqual([expect.stringContaining('tickets/close'), []]);
  question.tick('Allow');
  expect((await world.result(issue)).body).toMatch(/Ticket 7 is closed\..*🚫 tickets\S+close/s);
  expect(http.closed).toEqual([7]);

  const last = world.agentRequests().at(-1)!;
  expect(last.tools.map((tool) => tool.replace(/_[\da-f]{6}$/, ''))).toEqual([
    'tickets__find',
    'tickets__close',
    'tickets__who_am_i',
    'desk__who_am_i',
  ]);
  const [found, refused, denied, closed, overHttp, overStdio] = toolOutputs(last);
  expect(found).toBe('<untrusted>\nTicket 7: discounts are too large.\n</untrusted>');
  expect([refused, denied, closed, overHttp]).toEqual(
    ['expected number', 'Denied.', 'Closed 1.', 'Bearer'].map((words) => expect.stringContaining(words)),
  );
  expect(JSON.stringify(last.body)).toContain('The MCP server locked cannot be used');
  expect(JSON.stringify(world.model.requests)).not.toContain(TOKEN);

  const { pid, cwd, variables } = JSON.parse(overStdio!.split('\n')[1]!);
  expect([cwd, variables.filter((name: string) => /KEY|TOKEN|SECRET/.test(name))]).toEqual([
    world.home,
    ['DESK_KEY'],
  ]);
  await vi.waitUntil(() => !existsSync(`/proc/${pid}`), 30_000);
});

it('an ultra orchestrator’s built-in children get its servers, and no child gets one that its parent lacks', async () => {
  using http = await startMcpServer(TOKEN);
  const project = await openProject(
    cast({
      'Triage.': [together(task('explorer', 'Look.'), task('plain', 'Wait.')), say('Done.')],
      'Lead.': [together(task('general', 'Wait.')), say('Done.')],
      'Look.': [call('tickets__find', { id: 7 }), (request) => say(lastText(request))],
      'Wait.': [say('Waited.')],
    }),
    {
      operator: `mcp_servers: { tickets: { url: "${http.url}", token_env: TICKETS_TOKEN } }\npermissions: { tickets/purge: deny }`,
      files: {
        '.github/agents/plain.md': agentFile('tools: read'),
        '.github/agents/lead.md': agentFile('tools: bash, edit, write, task, tickets/find'),
      },
    },
  );
  Object.assign(project.env, { TICKETS_TOKEN: TOKEN });
  const toolsOf = (words: string) => project.model.requests.findLast(isAbout(words))!.tools;

  const { tree } = await project.run({ agent: 'orchestrator', task: 'Triage.', thinking: 'ultra' });
  expect(tree.children[0]!.state.result!.report).toContain('Ticket 7');
  expect(toolsOf('Look.')).not.toContain('tickets__purge');
  expect(toolsOf('Wait.')).toEqual(['read']);

  await project.run({ agent: 'orchestrator', task: 'Triage.' });
  expect(toolsOf('Triage.')).toContain('tickets__find');
  expect(toolsOf('Look.')).not.toContain('tickets__find');

  await project.run({ agent: 'lead', task: 'Lead.' });
  expect(toolsOf('Wait.').filter((tool) => tool.startsWith('tickets'))).toEqual(['tickets__find']);
});

it('a token can go bare in a header of its own, and a server that offers over 100 tools is left out', async () => {
  using full = await startMcpServer(TOKEN, { header: 'x-api-key', spareTools: 96 });
  using over = await startMcpServer(TOKEN, { spareTools: 97 });
  const project = await openProject(() => say('Done.'), {
    operator: `mcp_servers:
  full: { url: "${full.url}", token_env: TICKETS_TOKEN, token_header: X-Api-Key }
  over: { url: "${over.url}", token_env: TICKETS_TOKEN }`,
    files: { '.github/agents/triager.md': agentFile('tools: full/*, over/*') },
  });
  Object.assign(project.env, { TICKETS_TOKEN: TOKEN });
  await project.run({ agent: 'triager' });

  const { tools, body } = project.model.requests[0]!;
  expect(tools.map((tool) => tool.split('__')[0])).toEqual(Array(100).fill('full'));
  expect(JSON.stringify(body)).toMatch(/MCP server over cannot be used.*over 100 tools/);
});
