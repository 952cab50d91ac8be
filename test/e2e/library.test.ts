import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createOpenAI } from '@ai-sdk/openai';
import { tool, ToolLoopAgent } from 'ai';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import {
  type Agent,
  createMuster,
  type MusterOptions,
  type RunEvent,
  type RunResult,
  startWorker,
} from '../../packages/engine/src/library/index.ts';
import type { Script } from '../models/scripted-model.ts';
import { agentFile, cast, task, together, toolOutputs } from '../support/casts.ts';
import { call, FIX_CART, hang, lastText, playing, read, say } from '../support/scripts.ts';
import { WORKING_CART } from '../support/shop.ts';
import { onPostgres } from '../support/stores.ts';
import * as teams from '../support/teams.ts';
import { openProject, type ProjectOptions } from './local.ts';

async function open(script: Script, options: MusterOptions = {}, projectOptions: ProjectOptions = {}) {
  const operator = `review: false\n${projectOptions.operator ?? ''}`;
  const project = await openProject(script, { ...projectOptions, operator });
  const muster = await createMuster({ directory: project.directory, env: project.env, ...options });
  onTestFinished(() => muster.close());
  return { ...project, muster };
}

function stockTool() {
  const count = vi.fn(async ({ item }: { item: string }) => {
    if (item === 'ghost') throw new Error('No such item.');
    return { item, left: 3 };
  });
  const inputSchema = z.object({ item: z.string() });
  return { count, stock: tool({ description: 'Counts an item.', inputSchema, execute: count }) };
}

const stockOf = (item: unknown) => ({ tool: 'stock', input: { item } });
const ECHO = { name: 'echo', prompt: 'Repeat {{task}}' };
const CLERK: Agent = { name: 'clerk', prompt: 'Count.', tools: ['stock'], permissions: { stock: 'ask' } };
const BOSS: Agent = { name: 'boss', prompt: 'Delegate.', tools: ['task'], agents: ['clerk'] };
const DELEGATING = cast({
  'Lead.': [together(task('clerk', 'Count tea.')), (request) => say(lastText(request))],
  'Count tea.': [together(stockOf('tea')), (request) => say(lastText(request))],
  'Hang.': [hang],
});

describe('run', () => {
  it('gives events and a plain result, and goes on from an earlier run', async () => {
    const { muster, model } = await open(playing([read('src/cart.js'), say('Read.'), say('Again.')]));
    muster.register({ ...ECHO, tools: ['read'] });
    const events: RunEvent[] = [];
    const result = await muster.run({
      agent: 'echo',
      task: 'this $&',
      onEvent: (event) => events.push(event),
    });

    expect(model.requests[0]).toMatchObject({
      system: expect.stringContaining('Repeat this $&'),
      tools: ['read'],
    });
    expect(events.map(({ type }) => type).join(' ')).toBe(
      'subagent_start tool_started tool_finished subagent_step subagent_step subagent_end',
    );
    expect(result).toMatchObject({ agent: 'echo', status: 'completed', report: 'Read.', children: [] });
    expect(result.tokens.input).toBe(model.requests[0]!.inputTokens + model.requests[1]!.inputTokens);
    expect(readFileSync(result.transcript, 'utf8')).toContain('applyDiscount');
    expect((await muster.run({ agent: 'echo', task: 'More.', resume: result.id })).report).toBe('Again.');
    expect(muster.agents().agents).toContainEqual({ name: 'echo', description: '', tools: ['read'] });
  });

  it('is stopped by its signal or by close, and still gives a result', async () => {
    const { muster, model } = await open(hang, { agents: [ECHO] });
    const stop = new AbortController();
    const runs = [stop.signal, undefined].map((signal) =>
      muster.run({ agent: 'echo', task: 'Wait.', signal }),
    );
    await vi.waitUntil(() => model.requests.length === 2, 30_000);
    stop.abort();
    expect(await runs[0]).toMatchObject({ status: 'cancelled', reason: 'stopped' });
    await muster.close();
    expect(await runs[1]).toMatchObject({ status: 'cancelled' });
    await expect(muster.run({ agent: 'echo', task: 'More.' })).rejects.toThrow('has been closed');
  });

  it('takes and gives zod values, and refuses what is misspelt before anything is spent', async () => {
    const { muster, model } = await open((request) =>
      say(lastText(request).includes('odd') ? '{"n":3}' : '{"n":2}'),
    );
    const agent = {
      ...ECHO,
      input: z.object({ word: z.string().refine((word) => word !== 'no', 'Not that word') }),
      output: z.object({
        n: z
          .number()
          .refine((n) => n % 2 === 0, 'Not even')
          .transform(String),
      }),
    };
    const refusals: [object, string][] = [
      [{ input: { word: 'no' } }, 'Not that word'],
      [{ task: 'Go.', budget: { dollars: 1 } }, 'dollars'],
      [{ task: 'Go.', budget: { usd: Number.NaN } }, 'budget.usd'],
      [{ task: 'Go.', permissions: { bassh: 'deny' } }, 'Did you mean "bash"'],
      [{ agent: { ...ECHO, tools: ['raed'] }, task: 'Go.' }, 'do not exist: raed'],
      [{ agent: 'nobody', task: 'Go.' }, 'no agent called nobody'],
      [{ agent: ECHO }, 'in `task`'],
    ];
    for (const [options, cause] of refusals)
      await expect(muster.run({ agent, ...options })).rejects.toThrow(cause);
    expect(model.requests).toEqual([]);

    const { output } = await muster.run({ agent, input: { word: 'even' } });
    expect(output?.n.padStart(2, '0')).toBe('02');
    expect(await muster.run({ agent, input: { word: 'odd' } })).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('Not even'),
    });
  });

  it('edits a copy of a folder that has no git, and writes to it only on apply', async () => {
    const { muster, directory, file, env } = await open(playing([FIX_CART, say('Fixed.')]));
    rmSync(join(directory, '.git'), { recursive: true });
    const agent = { ...ECHO, tools: ['edit'] };
    const { id, change } = await muster.run({ agent, task: 'Fix it.' });
    expect(change).toEqual({ files: ['src/cart.js'], diff: expect.stringContaining('/ 100;') });
    expect(file('src/cart.js')).not.toBe(WORKING_CART);
    await muster.apply(id);
    expect([file('src/cart.js'), readdirSync(directory)]).toEqual([
      WORKING_CART,
      ['package.json', 'src', 'test'],
    ]);

    const above = await createMuster({ directory: join(directory, '..'), env: { ...env, HOME: directory } });
    onTestFinished(() => above.close());
    await expect(above.run({ agent, task: 'Fix it.' })).rejects.toThrow('holds your home folder');
  });

  it('plans a team, and runs it only once it is accepted', async () => {
    const { muster } = await open(
      teams.cast({ planner: [teams.proposal([teams.role('ant')], 'test -f ant.txt')] }),
    );
    const onProposal = vi.fn(() => false);
    expect((await muster.team({ objective: 'Write.', onProposal })).status).toBe('cancelled');
    expect(onProposal.mock.calls).toMatchObject([[{ specialists: [{ role: 'ant', usd: 0.5 }] }]]);
    const { change } = await muster.team({ objective: 'Write.', onProposal: () => true });
    expect(change?.files).toEqual(['ant.txt']);
  });
});

describe('budgets', () => {
  const busy: Script = ({ mayCallTools, turn, maxOutputTokens }) => ({
    ...(mayCallTools ? call('todo', { items: [`${turn}`] }) : say('So far.')),
    usage: { output: Math.min(maxOutputTokens, 600) },
  });
  const agent = { ...ECHO, tools: ['todo'] };

  it('never pass a ceiling on input, output or total tokens, a parent’s included', async () => {
    const lead = playing([together(task('echo', 'Go.')), say('Done.')]);
    const { muster } = await open((request) => (request.tools.includes('task') ? lead : busy)(request), {
      agents: [agent],
    });
    const used = async (budget: Agent['budget'], who: Agent = agent) => {
      const { tokens, reason, detail, children } = await muster.run({ agent: who, task: 'Go.', budget });
      expect(children[0] ?? { reason, detail }).toMatchObject({
        reason: 'cost-limit',
        detail: expect.stringContaining('tokens'),
      });
      return tokens;
    };
    expect((await used({ outputTokens: 2000 })).output).toSatisfy((count) => count > 1000 && count <= 2000);
    expect((await used({ inputTokens: 5000 })).input).toSatisfy((count) => count > 1000 && count <= 5000);
    const { input, output } = await used({ totalTokens: 8000 }, { ...BOSS, agents: ['echo'] });
    expect(input + output).toSatisfy((count) => count > 2000 && count <= 8000);
  });

  it('drop to the fallback model before the ceiling, and finish on it', async () => {
    const { muster, model } = await open((request) =>
      request.model.includes('haiku') ? say('Done.') : busy(request),
    );
    const events: RunEvent[] = [];
    const budget = { usd: 0.08, fallbackModel: 'fast' };
    const result = await muster.run({ agent, task: 'Go.', budget, onEvent: (event) => events.push(event) });
    expect(result).toMatchObject({ reason: 'done', report: 'Done.' });
    expect(result.costUsd).toBeLessThan(0.08);
    expect(model.requests[0]!.model).toContain('sonnet');
    expect(events.filter(({ type }) => type === 'model_dropped')).toHaveLength(1);
  });
});

describe('plugins', () => {
  it('give tools to agents in code and in files, checked and under the rules', async () => {
    const { count, stock } = stockTool();
    const { muster, model } = await open(
      playing([together(...['tea', 7, 'ghost', 'gold'].map(stockOf)), say('Counted.')]),
      {},
      {
        files: {
          '.github/agents/clerk.md': agentFile('tools: stock\npermissions: {stock: {"*gold*": deny}}'),
        },
      },
    );
    expect(() => muster.register({ tools: { search: stock } })).toThrow('cannot be called search');
    expect(() =>
      muster.register({ tools: { stock: { ...stock, needsApproval: true } as typeof stock } }),
    ).toThrow('under `permissions`');
    muster.register({ tools: { stock } });
    expect(() => muster.register({ tools: { stock } })).toThrow('Two plugins');

    await muster.run({ agent: 'clerk', task: 'Count.' });
    expect(toolOutputs(model.requests.at(-1))).toEqual([
      '<untrusted>\n{"item":"tea","left":3}\n</untrusted>',
      ...['expected string', 'No such item.', 'Denied.'].map((words) => expect.stringContaining(words)),
    ]);
    expect(count).toHaveBeenCalledTimes(2);
  });
});

describe('asTool', () => {
  it('makes each call a run of its own, from a prompt or a typed input, and throws when one does not finish', async () => {
    const { muster } = await open((request) => say(lastText(request)));
    const results: RunResult[] = [];
    const plain = muster.asTool(ECHO, { onResult: (result) => results.push(result) });
    expect([await plain.execute({ prompt: 'One.' }), await plain.execute({ prompt: 'Two.' })]).toEqual([
      'One.',
      'Two.',
    ]);
    expect(new Set(results.map(({ transcript }) => transcript)).size).toBe(2);

    const input = z.object({ n: z.number() });
    expect(await muster.asTool(ECHO, { input, prompt: ({ n }) => `${n * 2}` }).execute({ n: 2 })).toBe('4');
    const typed = muster.asTool({ ...ECHO, input });
    expect([await typed.execute({ n: 2 }), typed.inputSchema.safeParse({}).success]).toEqual([
      'Input:\n{"n":2}',
      false,
    ]);
    await expect(
      muster.asTool(ECHO, { budget: { usd: 0.000_01 } }).execute({ prompt: 'Go.' }),
    ).rejects.toThrow('echo did not finish');
  });

  it('meters an AI SDK agent’s own model, and puts its own tools under the rules', async () => {
    const { count, stock } = stockTool();
    const script = cast({
      'Count.': [
        together(stockOf('tea'), stockOf('gold'), stockOf('cake')),
        (request) => say(toolOutputs(request).join('|')),
      ],
      'Never stop.': [{ ...together(stockOf('tea')), usage: { output: 400 } }],
    });
    const { env, directory, home, model } = await open(script, {}, { provider: 'openai' });
    const { OPENAI_BASE_URL: baseURL }: Record<string, string | undefined> = env;
    const openai = createOpenAI({ baseURL, apiKey: 'dummy' });
    const agent = new ToolLoopAgent({
      id: 'clerk',
      model: openai('gpt-5'),
      tools: { stock },
      prepareStep: ({ stepNumber }) => (stepNumber > 0 ? { model: openai('gpt-5-mini') } : {}),
    });
    // It needs no key of Muster's.
    await using muster = await createMuster({ directory, env: { PATH: env.PATH, MUSTER_HOME: home } });
    const results: RunResult[] = [];
    const shared = { review: true, onResult: (result: RunResult) => results.push(result) };

    const onQuestion = vi.fn(() => true);
    const permissions = { stock: { '*gold*': 'deny', '*cake*': 'ask' } } as const;
    const report = await muster
      .asTool(agent, { ...shared, permissions, onQuestion })
      .execute({ prompt: 'Count.' });
    expect(report).toMatch(/^\{"item":"tea","left":3\}\|.*Denied.*\|\{"item":"cake","left":3\}$/);
    // The wait for an answer repeated neither a model call nor a tool call.
    expect([onQuestion, count].map(({ mock }) => mock.calls.length)).toEqual([1, 2]);
    expect(model.requests.map((request) => request.model)).toEqual(['gpt-5', 'gpt-5-mini']);
    expect(results[0]!.tokens.input).toBe(model.requests[0]!.inputTokens + model.requests[1]!.inputTokens);
    expect(readFileSync(results[0]!.transcript, 'utf8')).toContain('"status":"denied"');

    const capped = muster.asTool(agent, { ...shared, budget: { outputTokens: 1200 } });
    await expect(capped.execute({ prompt: 'Never stop.' })).rejects.toThrow('1,200 output tokens');
    expect(results[1]).toMatchObject({ reason: 'cost-limit', tokens: { output: 1200 } });
    expect(() => muster.asTool(new ToolLoopAgent({ model: 'openai/gpt-5' }))).toThrow('provider’s model');
  });
});

describe('isolation', () => {
  it('in a subprocess has the caller’s agents, tools and answers, outlives its process, and stops', async () => {
    const { count, stock } = stockTool();
    const children = () =>
      readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8')
        .split(' ')
        .filter((pid) => pid && existsSync(`/proc/${pid}`))
        .filter((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('library/subprocess.ts'));
    const { muster, model } = await open(DELEGATING, {
      isolation: 'subprocess',
      plugins: [{ tools: { stock }, agents: [CLERK, BOSS] }],
    });
    const result = await muster.run({ agent: 'boss', task: 'Lead.', onQuestion: () => true });
    expect([result.report, count.mock.calls.length]).toEqual([expect.stringContaining('"left":3'), 1]);
    expect(result.children).toMatchObject([{ agent: 'clerk', status: 'completed' }]);

    const stop = new AbortController();
    const hung = muster.run({ agent: { ...ECHO, tools: ['read'] }, task: 'Hang.', signal: stop.signal });
    await vi.waitUntil(() => model.requests.length === 5, 30_000);
    process.kill(Number(children()[0]), 'SIGKILL');
    await vi.waitUntil(() => model.requests.length === 6, 30_000);
    stop.abort();
    expect([(await hung).status, children()]).toEqual(['cancelled', []]);
  });

  onPostgres((newPlace) => {
    it('on a queue is carried out by a worker with its own key, tools and clone', async () => {
      const { databaseUrl: queue = '' } = await newPlace();
      const [mine, theirs] = [stockTool(), stockTool()];
      const caller = await open(() => say('The caller’s key was used.'), {
        isolation: { queue },
        plugins: [{ tools: { stock: mine.stock }, agents: [CLERK, BOSS] }],
      });
      const { muster } = caller;
      const unheard = await muster.run({ agent: ECHO, task: 'Hang.', signal: AbortSignal.abort() });
      expect(unheard.reason).toBe('stopped');

      const remote = await openProject((request) =>
        (request.tools.includes('read')
          ? playing([read('a.txt'), (seen) => say(lastText(seen))])
          : DELEGATING)(request),
      );
      const plugins = [{ tools: { stock: theirs.stock } }];
      await using _worker = await startWorker({
        queue,
        directory: remote.directory,
        env: remote.env,
        plugins,
      });
      const { report } = await muster.run({ agent: 'boss', task: 'Lead.', onQuestion: () => true });
      expect(report).toContain('"left":3');
      expect([mine, theirs].map(({ count }) => count.mock.calls.length)).toEqual([0, 1]);

      caller.write({ 'a.txt': 'From the caller.\n' });
      caller.git('add', '.');
      caller.git('commit', '-qm', 'Add a file');
      const reading = { agent: { ...ECHO, tools: ['read'] }, task: 'Read.' };
      expect((await muster.run(reading)).detail).toContain('does not have commit');
      remote.git('fetch', '-q', caller.directory);
      expect((await muster.run(reading)).report).toContain('From the caller.');
      expect(caller.model.requests).toEqual([]);

      const apps = await newPlace();
      await (
        await apps.open({ server: true })
      ).queue.send([{ kind: 'prune', key: 'records', delayMs: 60_000 }]);
      await expect(startWorker({ queue: apps.databaseUrl!, env: remote.env })).rejects.toThrow(
        'GitHub App’s',
      );
    });
  });
});
