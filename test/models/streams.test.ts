import { textOf } from '@muster/events';
import nock from 'nock';
import { afterAll, afterEach, expect, test } from 'vitest';
import { startRun } from './harness.ts';

// Replies that aimock cannot give. nock answers them, and lets nothing reach a socket.
nock.disableNetConnect();
afterEach(() => nock.cleanAll());
afterAll(() => nock.restore());

const BASE = 'http://127.0.0.1:4010';
const anthropic = { env: { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: BASE } };
const openai = { env: { OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: `${BASE}/v1` } };
const google = { env: { GOOGLE_GENERATIVE_AI_API_KEY: 'dummy', GOOGLE_GENERATIVE_AI_BASE_URL: BASE } };
const GEMINI = '/models/gemini-3.8-flash:streamGenerateContent?alt=sse';
const ollama = { env: { OLLAMA_BASE_URL: BASE } };

/** Answers one request with these events, and returns where its body will be. */
function stream(path: string, events: object[]) {
  const seen = { body: '' };
  const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  nock(BASE)
    .post(path, (body) => Boolean((seen.body = JSON.stringify(body))))
    .reply(200, text, { 'content-type': 'text/event-stream' });
  return seen;
}

function message(blocks: [start: object, ...deltas: object[]][], stopReason = 'end_turn') {
  const usage = {
    input_tokens: 10,
    cache_read_input_tokens: 500,
    cache_creation_input_tokens: 100,
    output_tokens: 1,
  };
  return [
    { type: 'message_start', message: { id: 'msg', model: 'claude', role: 'assistant', usage } },
    ...blocks.flatMap(([start, ...deltas], index) => [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: stopReason }, usage: { output_tokens: 20 } },
    { type: 'message_stop' },
  ];
}
const DONE = message([
  [
    { type: 'text', text: '' },
    { type: 'text_delta', text: 'Done.' },
  ],
]);

function completion(delta: object, finishReason = 'stop') {
  const usage = { prompt_tokens: 100, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 60 } };
  return [
    { choices: [{ index: 0, delta }] },
    { choices: [{ index: 0, delta: {}, finish_reason: finishReason }], usage },
  ];
}

test('cached tokens are charged at their own rates', async () => {
  stream('/v1/messages', DONE);
  const run = startRun(anthropic, { model: 'claude-sonnet-4-5' });

  expect(await run.call()).toMatchObject({ inputTokens: 610, truncated: false });
  expect(run.charges).toMatchObject([
    { usage: { fresh: 10, cacheRead: 500, cacheWrite: 100, output: 20 }, cost: 30 + 150 + 375 + 300 },
  ]);
});

test("Gemini's thoughts are charged as output, and its signature is sent back", async () => {
  const parts = [{ functionCall: { name: 'read', args: {} }, thoughtSignature: 'signed' }];
  const usageMetadata = {
    promptTokenCount: 100,
    cachedContentTokenCount: 60,
    candidatesTokenCount: 5,
    thoughtsTokenCount: 70,
  };
  const events = [
    { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata },
  ];
  stream(GEMINI, events);
  const second = stream(GEMINI, events);
  const run = startRun(google);

  await run.step();
  await run.step();

  expect(run.charges[0]!.usage).toEqual({ fresh: 40, cacheRead: 60, cacheWrite: 0, output: 75 });
  expect(second.body).toContain('"thoughtSignature":"signed"');
});

test('signed thinking and arguments that were cut off can be sent again', async () => {
  stream(
    '/v1/messages',
    message(
      [
        [
          { type: 'thinking', thinking: '' },
          { type: 'thinking_delta', thinking: 'Hmm.' },
          { type: 'signature_delta', signature: 'signed' },
        ],
        [
          { type: 'tool_use', id: 'toolu_1', name: 'read', input: {} },
          { type: 'input_json_delta', partial_json: '{"path": "a' },
        ],
      ],
      'max_tokens',
    ),
  );
  const second = stream('/v1/messages', DONE);
  const run = startRun(anthropic);

  expect(await run.step()).toMatchObject({
    truncated: true,
    parts: [{ text: 'Hmm.' }, { input: '{"path": "a' }],
  });
  await run.step();

  expect(JSON.parse(second.body).messages[1].content).toMatchObject([
    { type: 'thinking', thinking: 'Hmm.', signature: 'signed' },
    { type: 'tool_use', input: { malformed_arguments: '{"path": "a' } },
  ]);
});

test('a server that repeats ids and garbles calls still gives a transcript that others take', async () => {
  const call = {
    index: 0,
    id: 'call_0',
    type: 'function',
    function: { name: 'functions.read', arguments: '{path: a}' },
  };
  const run = startRun(ollama);
  for (let step = 0; step < 2; step++) {
    stream('/v1/chat/completions', completion({ tool_calls: [call] }, 'tool_calls'));
    expect((await run.step('')).parts).toMatchObject([{ toolName: 'functions.read', input: '{path: a}' }]);
  }
  run.request.messages.push(
    { role: 'assistant', parts: [{ type: 'text', text: ' ' }] },
    { role: 'user', text: 'Cut \uD83E' },
  );
  const handed = stream('/v1/messages', DONE);

  await startRun(anthropic).call({ messages: run.request.messages });

  const [, first, result, second, last] = JSON.parse(handed.body).messages;
  expect(first.content[0].name).toBe('functions_read');
  expect(first.content[0].id).not.toBe(second.content[0].id);
  expect(result.content[0].content).toBe('(empty)');
  expect(last.content[1].text).toBe('Cut \uFFFD');
});

test.each([
  ['breaks off', DONE.slice(0, 3)],
  [
    'ends in an error',
    [...DONE.slice(0, 3), { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }],
  ],
])('a stream that %s stays charged, and is retried', async (_how, events) => {
  stream('/v1/messages', events);
  stream('/v1/messages', DONE);
  const run = startRun(anthropic);

  expect(textOf((await run.call()).parts)).toBe('Done.');
  expect(run.charges).toMatchObject([
    { confirmed: false, cost: run.charges[0]!.reserved },
    { confirmed: true },
  ]);
});

test.each(['reasoning', 'reasoning_content'])('a thought that came as %s goes back as that', async (name) => {
  const thinking = { choices: [{ index: 0, delta: { [name]: 'Hmm.' } }] };
  stream('/v1/chat/completions', [thinking, ...completion({ content: 'One.' })]);
  const second = stream('/v1/chat/completions', completion({ content: 'Two.' }));
  const run = startRun(ollama);

  await run.step();
  await run.step();

  expect(JSON.parse(second.body).messages[2]).toEqual({ role: 'assistant', content: 'One.', [name]: 'Hmm.' });
});

test('half a Chat Completions reply is not taken for a whole one', async () => {
  stream('/v1/chat/completions', completion({ content: 'Do' }).slice(0, 1));
  stream('/v1/chat/completions', completion({ content: 'Done.' }));
  expect(textOf((await startRun(ollama).call()).parts)).toBe('Done.');
});

test("Gemini's running count is not taken for the cost of a broken stream", async () => {
  const content = { role: 'model', parts: [{ text: 'Do' }] };
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 1 };
  stream(GEMINI, [{ candidates: [{ content }], usageMetadata }]);
  stream(GEMINI, [{ candidates: [{ content, finishReason: 'STOP' }], usageMetadata }]);
  const run = startRun(google);
  await run.call();
  expect(run.charges.map((charge) => charge.confirmed)).toEqual([false, true]);
});

test('a Responses stream that stops before it is complete is retried', async () => {
  const start = { type: 'response.created', response: { id: 'resp', created_at: 1, model: 'gpt' } };
  const item = { type: 'response.output_item.added', output_index: 0, item: { type: 'message', id: 'msg' } };
  const delta = { type: 'response.output_text.delta', item_id: 'msg', output_index: 0, delta: 'Do' };
  const end = { type: 'response.completed', response: { usage: { input_tokens: 100, output_tokens: 1 } } };
  stream('/v1/responses', [start, item, delta]);
  stream('/v1/responses', [start, item, delta, end]);
  const run = startRun(openai);
  await run.call();
  expect(run.charges.map((charge) => charge.confirmed)).toEqual([false, true]);
});

test('a refusal is paid for and reported', async () => {
  stream('/v1/messages', message([], 'refusal'));
  const run = startRun(anthropic);
  await expect(run.call()).rejects.toThrow(/declined to answer/);
  expect(run.charges).toMatchObject([{ confirmed: true }]);
});

test('an OPENAI_BASE_URL without the Responses API is spoken to in Chat Completions from then on', async () => {
  nock(BASE).post('/v1/responses').reply(404, '404 page not found');
  const first = stream('/v1/chat/completions', completion({ content: 'One.' }));
  stream('/v1/chat/completions', completion({ content: 'Two.' }));
  const run = startRun(openai);

  await run.call();

  expect(textOf((await run.call()).parts)).toBe('Two.');
  expect(JSON.parse(first.body)).toMatchObject({
    max_completion_tokens: 8192,
    stream_options: { include_usage: true },
  });
  expect(run.charges.map((charge) => charge.usage.cacheRead)).toEqual([60, 60]);
});

test("an operator's own server gets its own key", async () => {
  nock(BASE, { reqheaders: { authorization: 'Bearer dummy-lab' } })
    .post('/lab/chat/completions')
    .reply(402, {});
  const settings = {
    env: { ...openai.env, LAB_KEY: 'dummy-lab' },
    providers: { lab: { base_url: `${BASE}/lab`, api_key_env: 'LAB_KEY' } },
    prices: { 'lab/coder': { input: 1, output: 1 } },
  };
  await expect(startRun(settings, { model: 'lab/coder' }).call()).rejects.toThrow(
    /Add credit to the lab account/,
  );
});

test('a Retry-After of more than a minute is not waited for', async () => {
  nock(BASE).post('/v1/messages').reply(429, {}, { 'retry-after': '3600' });
  await expect(startRun(anthropic).call()).rejects.toThrow(/failed with status 429:/);
});

test("Gemini's wait is read from the body of its error", async () => {
  const details = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '3600s' }];
  const error = { code: 429, message: 'You exceeded your quota.', status: 'RESOURCE_EXHAUSTED', details };
  nock(BASE).post(GEMINI).reply(429, { error });
  await expect(startRun(google).call()).rejects.toThrow(/failed with status 429:/);
});

test('reasoning that a server counts only in its total is charged as output', async () => {
  const usage = { prompt_tokens: 100, completion_tokens: 5, total_tokens: 405 };
  const choices = [{ index: 0, delta: { content: 'Done.' }, finish_reason: 'stop' }];
  stream('/v1/chat/completions', [{ choices, usage }]);
  const run = startRun(ollama);
  await run.call();
  expect(run.charges[0]!.usage).toMatchObject({ fresh: 100, output: 305 });
});

test('an abort ends the wait before a retry', async () => {
  nock(BASE).post('/v1/messages').reply(504, {}, { 'retry-after': '60' });
  const stop = new AbortController();
  const reason = new Error('stopped');
  const run = startRun(anthropic);
  const meter = { ...run.request.meter, onCharge: async () => void setImmediate(() => stop.abort(reason)) };
  await expect(run.call({ meter, signal: stop.signal })).rejects.toBe(reason);
});
