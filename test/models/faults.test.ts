import { textOf } from '@muster/events';
import { ContextOverflow, ProviderFailure } from '@muster/models';
import { expect, test } from 'vitest';
import { scripted, startRun } from './harness.ts';
import { startScriptedModel } from './scripted-model.ts';

const fallbacks = { 'anthropic/claude-sonnet-5-5': 'openai/gpt-5' };

test.each([409, 429, 500, 529])('status %i is retried, and costs nothing', async (status) => {
  const server = await scripted(() => (server.requests.length < 3 ? { status } : { text: 'Done.' }));
  const run = startRun(server);
  expect(textOf((await run.call()).parts)).toBe('Done.');
  expect(run.charges).toMatchObject([{ confirmed: true, cost: await run.committed() }]);
});

test.each([
  [400, 'Bad schema.', 1, 'Try another model'],
  [401, 'Bad key dummy-key-for-the-scripted-model', 1, 'Bad key [redacted]. Check that ANTHROPIC_API_KEY'],
  [400, 'Your credit balance is too low', 1, 'Add credit'],
  [400, 'You have reached your specified API usage limits.', 1, 'raise its spending limit'],
  [429, 'enforced_spend_limit_reached', 1, 'raise its spending limit'],
  [404, 'No such model', 1, 'ANTHROPIC_BASE_URL'],
  [503, 'Down', 5, 'after 5 attempts: Down. Try again later'],
])('status %i (%s) gives up with the cause and the next step', async (status, error, attempts, words) => {
  const { env, requests } = await scripted(() => ({ status, error }));
  const run = startRun({ env });

  const failure = await run.call().catch((thrown) => thrown);

  expect(failure).toBeInstanceOf(ProviderFailure);
  expect(failure.message).toContain(`anthropic/claude-sonnet-5-5 failed with status ${status}`);
  expect(failure.message).toContain(words);
  expect(requests).toHaveLength(attempts);
  expect(await run.committed()).toBe(0);
});

test.each([
  ['anthropic', 'prompt is too long: 210000 tokens > 200000 maximum'],
  ['anthropic', 'image dimensions exceed max allowed size for many-image requests: 2000 pixels'],
  ['openai', 'Your input exceeds the context window of this model.'],
  ['google', 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).'],
  ['ollama', 'the request exceeds the available context size, try increasing it'],
] as const)('an overflow at %s is not retried', async (provider, error) => {
  const { env, requests } = await scripted(() => ({ status: 400, error }), provider);
  await expect(startRun({ env }).call()).rejects.toThrow(ContextOverflow);
  expect(requests).toHaveLength(1);
});

test("a request that is over a whole minute's tokens is shortened, not repeated", async () => {
  const error = 'Request too large for gpt-6.1-sol on tokens per min (TPM): Limit 30000, Requested 41000.';
  const { env, requests } = await scripted(() => ({ status: 429, error }), 'openai');
  await expect(startRun({ env }).call()).rejects.toThrow(ContextOverflow);
  expect(requests).toHaveLength(1);
});

test('a silent server is hung up on, and each attempt stays charged', async () => {
  const run = startRun({ ...(await scripted(() => new Promise(() => {}))), stallMs: 50 });
  await expect(run.call()).rejects.toThrow(/after 3 attempts: it sent nothing for 0.05 seconds/);
  expect(run.charges.at(-1)).toMatchObject({ confirmed: false });
  expect(await run.committed()).toBe(run.charges.reduce((total, charge) => total + charge.reserved, 0));
});

test('a server that is not there costs nothing', async () => {
  const server = await startScriptedModel(() => ({}));
  await server.close();
  const run = startRun(server);
  await expect(run.call()).rejects.toThrow(/ECONNREFUSED.*Check the network and ANTHROPIC_BASE_URL/);
  expect(await run.committed()).toBe(0);
});

test('the fallback takes over at its own price, and goes first while the other rests', async () => {
  const down = await scripted(() => ({ status: 529 }));
  const up = await scripted(() => ({ text: 'Done.' }), 'openai');
  const run = startRun({ env: { ...down.env, ...up.env }, fallbacks });

  expect(await run.call()).toMatchObject({ inputTokens: 0 });
  await run.call();

  expect(down.requests).toHaveLength(5);
  expect(run.charges.map((charge) => charge.model)).toEqual(['openai/gpt-5', 'openai/gpt-5']);
});

test('a fallback that cannot be used does not hide the first failure', async () => {
  const { env } = await scripted(() => ({ status: 529 }));
  await expect(startRun({ env, fallbacks }).call()).rejects.toThrow(/status 529.*needs OPENAI_API_KEY/);
});

test('a script that throws fails its test', async () => {
  const server = await startScriptedModel(() => Promise.reject(new Error('unexpected turn')));
  await expect(startRun(server).call()).rejects.toThrow(ProviderFailure);
  await expect(server.close()).rejects.toThrow('unexpected turn');
});
