import type { ServerResponse } from 'node:http';
import { createModels, type ModelSettings, UsageOverran } from '@muster/models';
import { describe, expect, it } from 'vitest';
import { PIXEL, startSite } from '../support/web-site.ts';
import { startRun } from './harness.ts';

const HIT = { url: 'https://example.com/a', title: 'A' };
const ANTHROPIC = {
  type: 'message',
  id: 'msg_1',
  stop_reason: 'end_turn',
  usage: { input_tokens: 10_000, output_tokens: 100 },
  content: [
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'tea' } },
    {
      type: 'web_search_tool_result',
      tool_use_id: 'srvtoolu_1',
      content: [{ type: 'web_search_result', ...HIT, encrypted_content: '' }],
    },
    { type: 'text', text: 'A is about tea.' },
  ],
};
const OPENAI = {
  id: 'resp_1',
  usage: ANTHROPIC.usage,
  output: [
    {
      type: 'web_search_call',
      id: 'ws_1',
      status: 'completed',
      action: { type: 'search', query: 'tea', sources: [{ type: 'url', url: HIT.url }] },
    },
    {
      type: 'message',
      role: 'assistant',
      id: 'msg_1',
      content: [
        {
          type: 'output_text',
          text: 'A is about tea.',
          annotations: [{ type: 'url_citation', start_index: 0, end_index: 1, ...HIT }],
        },
      ],
    },
  ],
};
const picture = (output_tokens: number) => ({
  data: [{ b64_json: PIXEL }],
  usage: { input_tokens: 20, output_tokens },
});
const failing = (status: number) => (response: ServerResponse) => response.writeHead(status).end();

async function provider(
  name: string,
  answer: object,
  settings: Partial<ModelSettings> = {},
  ceiling?: number,
) {
  const { url, visits } = await startSite({
    '/v1/messages': answer,
    '/v1/responses': answer,
    '/v1/images/generations': answer,
  });
  const all = { env: { [`${name}_API_KEY`]: 'dummy', [`${name}_BASE_URL`]: `${url}/v1` }, ...settings };
  const models = createModels(all);
  const run = startRun(all, { ceiling }, models);
  return {
    ...run,
    visits,
    search: () => models.search({ ...run.request, query: 'tea' }),
    draw: () => models.generateImage({ ...run.request, prompt: 'Tea', size: '1024x1024', format: 'png' }),
  };
}

describe('a provider’s search', () => {
  it.each([
    ['ANTHROPIC', ANTHROPIC, { tools: [{ name: 'web_search', max_uses: 1 }], max_tokens: 2048 }, 646_370],
    [
      'OPENAI',
      OPENAI,
      { tools: [{ type: 'web_search' }], max_tool_calls: 1, max_output_tokens: 2048 },
      276_536,
    ],
  ])(
    'is held to one search on %s, reserved for a full context and settled with its fee',
    async (name, answer, sent, reserved) => {
      const run = await provider(name, answer);
      expect(await run.search()).toMatchObject({ hits: [{ url: HIT.url }], summary: 'A is about tea.' });
      expect(JSON.parse(run.visits[0]!.body)).toMatchObject(sent);
      expect(run.charges).toMatchObject([
        { model: expect.stringContaining('(search)'), reserved, cost: 11_050, confirmed: true },
      ]);
      expect(await run.committed()).toBe(11_050);
    },
  );

  it.each([
    ['GOOGLE_GENERATIVE_AI', {}, undefined, 'Search needs'],
    ['OPENAI', { prices: { 'openai/gpt-6-luna': { input: 1, output: 1 } } }, undefined, 'cannot be limited'],
    ['ANTHROPIC', {}, 500_000, 'No search was made'],
  ])(
    'sends nothing on %s when its cost is unknown or does not fit',
    async (name, settings, ceiling, message) => {
      const run = await provider(name, ANTHROPIC, settings, ceiling);
      await expect(run.search()).rejects.toThrow(new RegExp(`${message}.*web.searxng_url`));
      expect(run.visits).toEqual([]);
    },
  );

  it.each([
    [400, 0],
    [504, 646_370],
  ])('costs, after a %d, %d micro-dollars', async (status, cost) => {
    const run = await provider('ANTHROPIC', failing(status));
    await expect(run.search()).rejects.toThrow(`status ${status}`);
    expect(await run.committed()).toBe(cost);
  });
});

describe('an image', () => {
  it('is priced by its tokens, or at the operator’s price', async () => {
    const published = await provider('OPENAI', picture(1000), {}, 250_000);
    expect(await published.draw()).toEqual({
      image: { mediaType: 'image/png', base64: PIXEL },
      cost: 30_100,
    });
    expect(JSON.parse(published.visits[0]!.body)).toMatchObject({
      n: 1,
      size: '1024x1024',
      quality: 'medium',
    });

    const flat = await provider(
      'OPENAI',
      { data: [{ b64_json: PIXEL }] },
      { images: { model: 'openai/painter', price: 40_000 } },
    );
    await flat.draw();
    expect(flat.charges).toMatchObject([{ reserved: 40_000, cost: 40_000, confirmed: true }]);
  });

  it.each([
    ['OPENAI', { images: { model: 'openai/painter' } }, undefined, 'images.price'],
    ['OPENAI', { images: { model: 'openai/painter', price: 40_000 } }, 39_999, 'could cost'],
    ['OPENAI', {}, 200_000, 'could cost'],
    ['ANTHROPIC', {}, undefined, 'OPENAI_API_KEY'],
  ])('is refused on %s with %j', async (name, settings, ceiling, message) => {
    const run = await provider(name, picture(1000), settings, ceiling);
    await expect(run.draw()).rejects.toThrow(message);
    expect(run.visits).toEqual([]);
  });

  it('is recorded in full when it costs more than was reserved', async () => {
    const run = await provider('OPENAI', picture(10_000));
    await expect(run.draw()).rejects.toThrow(UsageOverran);
    expect(await run.committed()).toBe(300_100);
  });
});
