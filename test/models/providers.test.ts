import { once } from 'node:events';
import { type Message, replyPartSchema, textOf, thinkingLevelSchema } from '@muster/events';
import type { ModelRequest } from '@muster/models';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scripted, startRun } from './harness.ts';
import type { Script } from './scripted-model.ts';

const PROVIDERS = ['anthropic', 'openai', 'google', 'ollama'] as const;
const PICTURE: Message = {
  role: 'user',
  text: 'See this.',
  images: [{ mediaType: 'image/png', base64: 'AAAA' }],
};

const readsThenReports: Script = ({ turn }) =>
  turn === 0
    ? {
        text: 'Looking.',
        calls: [
          { tool: 'read', input: { path: 'a.js' } },
          { tool: 'invented', input: {} },
        ],
      }
    : { text: 'Found it.' };

describe.each(PROVIDERS)('%s', (provider) => {
  test('carries a tool loop, and is charged what it reports', async () => {
    const { env, requests } = await scripted(readsThenReports, provider);
    const run = startRun({ env });

    const first = await run.step('line "one"');
    run.request.messages.push({ role: 'user', text: 'Report now.' });
    const last = await run.call({ mayCallTools: false });

    expect(first.parts.filter((part) => part.type === 'tool-call')).toMatchObject([
      { toolName: 'read', input: { path: 'a.js' } },
      { toolName: 'invented', input: {} },
    ]);
    expect(textOf(last.parts)).toBe('Found it.');
    expect(requests[0]).toMatchObject({ mayCallTools: true, turn: 0 });
    expect(requests[1]).toMatchObject({
      system: 'You fix bugs.',
      tools: ['read'],
      mayCallTools: false,
      turn: 1,
      inputTokens: last.inputTokens,
      messages: [
        { role: 'user', text: 'Why does it fail?' },
        { role: 'assistant', text: 'Looking.' },
        { role: 'tool', text: 'line "one"' },
        { role: 'tool', text: 'line "one"' },
        { role: 'user', text: 'Report now.' },
      ],
    });
    expect(run.charges.map((charge) => charge.confirmed)).toEqual([true, true]);
    expect(await run.committed()).toBe(run.charges[0]!.cost + run.charges[1]!.cost);
  });

  test('only extends the request before', async () => {
    const { env, requests } = await scripted(() => ({ calls: [{ tool: 'read', input: {} }] }), provider);
    const run = startRun({ env });
    for (let step = 0; step < 3; step++) await run.step();

    const [before, after] = requests.slice(1).map(({ body }) => {
      const unmarked = JSON.stringify(body, (key, value) => (key === 'cache_control' ? undefined : value));
      const { messages, input, contents, ...rest } = JSON.parse(unmarked);
      return { turns: messages ?? input ?? contents, rest };
    });
    expect(after!.rest).toEqual(before!.rest);
    expect(after!.turns.slice(0, before!.turns.length)).toEqual(before!.turns);
  });

  test('hangs up on an abort, and stays charged for what may have been done', async () => {
    const stop = new AbortController();
    const reason = new Error('stopped');
    const { env, requests } = await scripted(() => {
      stop.abort(reason);
      return new Promise(() => {});
    }, provider);
    const run = startRun({ env });

    await expect(run.call({ signal: stop.signal })).rejects.toBe(reason);

    if (!requests[0]!.signal.aborted) await once(requests[0]!.signal, 'abort');
    expect(run.charges).toMatchObject([{ confirmed: false, cost: run.charges[0]!.reserved }]);
  });

  test.each(PROVIDERS.filter((other) => other !== provider))('hands its transcript to %s', async (other) => {
    const author = startRun(await scripted(readsThenReports, provider));
    await author.step();
    const { env, requests } = await scripted(readsThenReports, other);

    const reply = await startRun({ env }).call({ messages: author.request.messages });

    expect(textOf(reply.parts)).toBe('Found it.');
    expect(requests[0]!.messages.map((message) => message.role)).toEqual([
      'user',
      'assistant',
      'tool',
      'tool',
    ]);
    expect(JSON.stringify(requests[0]!.body)).not.toMatch(/muster|encrypted_content":/);
  });
});

test.each([
  ['anthropic', 'default'],
  ['anthropic', 'claude-sonnet-4-5'],
  ['anthropic', 'claude-opus-4-6'],
  ['openai', 'default'],
  ['openai', 'gpt-4.1'],
  ['google', 'default'],
  ['google', 'gemini-2.5-flash'],
  ['ollama', 'default'],
] as const)('%s %s is sent exactly the limit, thinking included', async (provider, model) => {
  const { env, requests } = await scripted(() => ({ text: 'Done.' }), provider);
  for (const thinking of thinkingLevelSchema.options) {
    for (const maxOutputTokens of [600, 5000]) {
      await startRun({ env }, { model, thinking }).call({ maxOutputTokens });
      const budget = /"(?:budget_tokens|thinkingBudget)":(\d+)/.exec(
        JSON.stringify(requests.at(-1)!.body),
      )?.[1];
      expect(requests.at(-1)!.maxOutputTokens).toBe(maxOutputTokens);
      expect(Number(budget ?? 0)).toBeLessThanOrEqual(maxOutputTokens / 2);
    }
  }
});

test.each([
  ['anthropic', 'default', { output_config: { effort: 'high' } }],
  ['anthropic', 'claude-sonnet-4-5', { thinking: { budget_tokens: 4096 } }],
  ['openai', 'default', { reasoning: { effort: 'high' } }],
  ['google', 'default', { generationConfig: { thinkingConfig: { thinkingLevel: 'high' } } }],
  ['google', 'gemini-2.5-pro', { generationConfig: { thinkingConfig: { thinkingBudget: 4096 } } }],
  ['ollama', 'default', { reasoning_effort: 'high' }],
] as const)('%s %s is asked to think', async (provider, model, body) => {
  const { env, requests } = await scripted(() => ({ text: 'Done.' }), provider);
  await startRun({ env }, { model, thinking: 'high' }).call();
  expect(requests[0]!.body).toMatchObject(body);
});

test("Anthropic's cache is marked at the system prompt, the previous request's end and the newest message", async () => {
  const { env, requests } = await scripted(readsThenReports);
  const run = startRun({ env });
  await run.step();
  await run.step();

  const marked = { cache_control: { type: 'ephemeral' } };
  expect(requests[1]!.body).toMatchObject({
    system: [marked],
    messages: [{ content: [marked] }, {}, { content: [{}, marked] }],
  });
});

describe("Claude's thoughts", () => {
  const thinksAndReads: Script = ({ turn }) => ({
    thought: `Thought ${turn}`,
    calls: [{ tool: 'read', input: { path: 'a.js' } }],
  });

  test.each<[string, (request: ModelRequest) => unknown, number[]]>([
    ['a trip through the store', (request) => (request.messages = request.messages.map(stored)), [0, 1, 2]],
    ['old output is blanked', ({ messages }) => Object.assign(messages[2]!, { output: 'Gone.' }), [0, 2]],
    ['a summary', ({ messages }) => messages.splice(0, 3, { role: 'user', text: 'So far.' }), [1]],
    ['a new system prompt', (request) => (request.system += ' Be brief.'), [2]],
    ['a new tool', ({ tools }) => tools.push({ ...tools[0]!, name: 'skim' }), [2]],
  ])('go back only while their history stands, after %s', async (_change, change, kept) => {
    const { env, requests } = await scripted(thinksAndReads);
    const run = startRun({ env });
    await run.step();
    await run.step();

    change(run.request);
    await run.step();
    await run.call({ mayCallTools: false });

    expect(JSON.stringify(requests.at(-1)!.body).match(/Thought \d/g)).toEqual(
      kept.map((turn) => `Thought ${turn}`),
    );
  });
});

function stored(message: Message): Message {
  if (message.role !== 'assistant') return message;
  return { ...message, parts: replyPartSchema.array().parse(JSON.parse(JSON.stringify(message.parts))) };
}

test.each(['anthropic', 'openai'] as const)('%s gets a choice of inputs as one object', async (provider) => {
  const { env, requests } = await scripted(() => ({ text: 'Done.' }), provider);
  const [open, close, id] = [{ const: 'open' }, { const: 'close' }, { type: 'number' }];
  const oneOf = [{ properties: { action: open } }, { properties: { action: close, id }, required: ['id'] }];

  await startRun({ env }).call({ tools: [{ name: 'ticket', description: '', inputSchema: { oneOf } }] });

  const schema = { type: 'object', properties: { action: { anyOf: [open, close] }, id } };
  expect(JSON.stringify(requests[0]!.body)).toContain(JSON.stringify(schema));
});

test('OpenAI stores nothing, and gets a cache key and its reasoning back', async () => {
  const { env, requests } = await scripted(readsThenReports, 'openai');
  const run = startRun({ env });
  await run.step();
  await run.call({ cacheKey: 'long '.repeat(50) });

  expect(requests[1]!.body).toMatchObject({
    store: false,
    prompt_cache_key: expect.stringMatching(/^.{1,64}$/),
    input: expect.arrayContaining([
      expect.objectContaining({ type: 'reasoning', encrypted_content: expect.any(String) }),
    ]),
  });
});

test.each(PROVIDERS)('an image goes to %s only if the model can see', async (provider) => {
  const { env, requests } = await scripted(() => ({ text: 'Seen.' }), provider);
  await startRun({ env }).call({ messages: [PICTURE] });

  const sees = provider !== 'ollama';
  expect(requests[0]!.images).toBe(sees ? 1 : 0);
  expect(requests[0]!.messages[0]!.text.includes('cannot see it')).toBe(!sees);
});

const HEADERS = {
  png: (height: string) => `89504e470d0a1a0a0000000d4948445200000500 0000${height}`,
  // Its metadata holds a small thumbnail, and a fill byte comes before its own frame.
  jpeg: (height: string) => `ffd8 ffe1000b ffc000110800100010 ffc40002 ff ffc2001108 ${height} 0500`,
};

test.each([
  ['png', 8000, 1],
  ['png', 8001, 0],
  ['jpeg', 8000, 1],
  ['jpeg', 8001, 0],
] as const)('Claude is sent a %s that is %i pixels tall %i times', async (type, height, images) => {
  const { env, requests } = await scripted(() => ({ text: 'Seen.' }));
  const header = Buffer.from(HEADERS[type](height.toString(16)).replaceAll(' ', ''), 'hex');
  const picture = { mediaType: `image/${type}`, base64: header.toString('base64') };
  await startRun({ env }).call({ messages: [{ role: 'user', text: 'See this.', images: [picture] }] });
  expect(requests[0]!.images).toBe(images);
});

test.each(['/', '/v1', '/v1/'])('ANTHROPIC_BASE_URL may end in %s', async (ending) => {
  const { env } = await scripted(() => ({ text: 'Here.' }));
  const run = startRun({ env: { ...env, ANTHROPIC_BASE_URL: env.ANTHROPIC_BASE_URL + ending } });
  expect(textOf((await run.call()).parts)).toBe('Here.');
});

test("the process's own variables are not read", () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'dummy');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(() => startRun({ env: {} })).toThrow(/No model provider/);
});
