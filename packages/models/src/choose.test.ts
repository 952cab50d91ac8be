import type { Chooser } from '@muster/events';
import { describe, expect, test } from 'vitest';
import { createModels, type ModelSettings } from './index.ts';

const anthropic = { ANTHROPIC_API_KEY: 'dummy' };
const openai = { OPENAI_API_KEY: 'dummy' };
const google = { GOOGLE_GENERATIVE_AI_API_KEY: 'dummy' };
const ollama = { OLLAMA_BASE_URL: 'http://127.0.0.1:11434' };
const everyone = { env: { ...anthropic, ...openai, ...google, ...ollama } };
const ownServer = {
  env: {},
  providers: { lab: { base_url: 'http://127.0.0.1:8000/v1' } },
  prices: { 'lab/org/Coder': { input: 1, output: 2, context: 64_000 } },
};

function choose(settings: ModelSettings, names: string[], by: Chooser = 'agent') {
  return createModels(settings).choose({ models: names.map((name) => ({ name, by })), thinking: [] });
}

test('a server with an unusable URL is named by its key in the operator’s file', () => {
  const broken = { ...ownServer, providers: { lab: { base_url: 'ftp://127.0.0.1' } } };
  expect(() => choose(broken, ['lab/org/Coder'], 'request')).toThrow('providers.lab.base_url is not');
});

describe('names', () => {
  test.each([
    ['Fast', 'anthropic/claude-haiku-5-5'],
    ['opus', 'anthropic/claude-opus-5-5'],
    ['sonnet[1m]', 'anthropic/claude-sonnet-5-5'],
    ['Claude Sonnet 4.5 (copilot)', 'anthropic/claude-sonnet-4-5'],
    ['Claude Sonnet 4', 'anthropic/claude-sonnet-4-0'],
    ['haiku-4.5', 'anthropic/claude-haiku-4-5'],
    ['claude-opus-4-1-20250805', 'anthropic/claude-opus-4-1-20250805'],
    ['GPT-5 mini', 'openai/gpt-5-mini'],
    ['GPT-5.1-Codex (Preview)', 'openai/gpt-5.1-codex'],
    ['o3', 'openai/o3'],
    ['Gemini 2.5 Pro', 'google/gemini-2.5-pro'],
    ['Gemini 2.5 Pro (Preview)', 'google/gemini-2.5-pro'],
    ['Gemini 3 Pro (Preview)', 'google/gemini-3-pro-preview'],
    ['Gemini 3.1 Pro', 'google/gemini-3.1-pro-preview'],
    ['OpenAI/gpt-4.1', 'openai/gpt-4.1'],
    ['gpt-oss:20b', 'ollama/gpt-oss:20b'],
    ['ollama/hf.co/org/Model:Q4', 'ollama/hf.co/org/Model:Q4'],
  ])('%s is %s', (name, model) => {
    expect(choose(everyone, [name], 'request')).toMatchObject({ model, modelChosenBy: 'request', notes: [] });
  });

  test("inherit takes the parent's model, and is skipped without one", () => {
    const parent = choose(everyone, ['gpt-5']);
    const wishes = { models: [{ name: 'inherit', by: 'agent' as const }], thinking: [], parent };
    expect(createModels(everyone).choose(wishes)).toMatchObject({
      model: 'openai/gpt-5',
      modelChosenBy: 'parent',
    });
    expect(choose(everyone, ['inherit'])).toMatchObject({ modelChosenBy: 'default', notes: [] });
  });

  test('a bare id finds the server that the operator priced it for', () => {
    const choice = choose(ownServer, ['org/Coder'], 'request');
    expect(choice.model).toBe('lab/org/Coder');
    expect(createModels(ownServer).describe(choice)).toMatchObject({
      contextTokens: 64_000,
      seesImages: false,
      rates: { fresh: 1, output: 2 },
    });
  });
});

describe('one key is enough', () => {
  test.each(Object.entries({ anthropic, openai, google, ollama }))(
    '%s serves every tier',
    (provider, env) => {
      for (const name of ['fast', 'default', 'reasoning', 'haiku', 'sonnet', 'opus', 'GPT-5 mini']) {
        expect(choose({ env }, [name])).toMatchObject({
          model: expect.stringMatching(`^${provider}/`),
          modelChosenBy: 'agent',
        });
      }
    },
  );

  test('a model without a key gives way to its equal, with a note', () => {
    const choice = choose({ env: openai }, ['Claude Haiku 4.5']);
    expect(choice.model).toBe('openai/gpt-6-luna');
    expect(choice.notes.join(' ')).toMatch(/needs ANTHROPIC_API_KEY.*gpt-6-luna stands in/);
  });

  test("an agent's second choice beats a stand-in for its first", () => {
    expect(choose({ env: openai }, ['Claude Sonnet 4.5', 'GPT-5']).model).toBe('openai/gpt-5');
  });

  test("the operator's tiers win, and one serves for all on their own server", () => {
    expect(choose({ ...everyone, tiers: { fast: 'gpt-5-nano' } }, ['fast']).model).toBe('openai/gpt-5-nano');
    expect(choose({ ...ownServer, tiers: { default: 'lab/org/Coder' } }, ['opus']).model).toBe(
      'lab/org/Coder',
    );
  });
});

describe('bad input', () => {
  test.each([
    [{ ANTHROPIC_API_KEY: ' ' }, 'default', /No model provider is set up\. Set ANTHROPIC_API_KEY/],
    [{}, 'sonnet', /No model provider is set up/],
    [openai, 'claude-sonnet-4-5', /needs ANTHROPIC_API_KEY/],
    [openai, 'gpt-5-ultra', /no known price.*`prices:`.*\$MUSTER_HOME\/muster\.yml/],
    [openai, 'constructor', /not a model that Muster knows/],
    [{ OPENAI_API_KEY: 'dum\nmy' }, 'fast', /OPENAI_API_KEY holds a line break/],
    [{ OLLAMA_BASE_URL: 'localhost:11434' }, 'fast', /OLLAMA_BASE_URL is not a usable URL/],
  ])('%j cannot give %s', (env, name, message) => {
    expect(() => choose({ env }, [name], 'request')).toThrow(message);
  });

  test("an agent's unknown model is noted and passed over", () => {
    const choice = choose({ env: openai }, ['mystery']);
    expect(choice).toMatchObject({ modelChosenBy: 'default', notes: [expect.stringContaining('`mystery`')] });
  });

  test("the operator's unpriced model is refused, not swapped for one that they did not choose", () => {
    expect(() => choose({ env: openai }, ['gpt-5-ultra'], 'settings')).toThrow(/no known price/);
  });
});

test('thinking is the first wish, else low for a reasoning model, else off', () => {
  const thinking = [{ level: 'high', by: 'agent' } as const, { level: 'off', by: 'settings' } as const];
  expect(createModels(everyone).choose({ models: [], thinking })).toMatchObject({
    thinking: 'high',
    thinkingChosenBy: 'agent',
  });
  expect(choose(everyone, ['gpt-5']).thinking).toBe('low');
  expect(choose(everyone, ['gpt-4.1']).thinking).toBe('off');
});

test.each([
  ['haiku', 'anthropic/claude-sonnet-5-5', 'low'],
  ['sonnet', 'anthropic/claude-opus-5-5', 'low'],
  ['opus', 'anthropic/claude-opus-5-5', 'medium'],
  ['claude-fable-5', 'anthropic/claude-fable-5', 'medium'],
  ['gpt-6-luna', 'openai/gpt-6.1-sol', 'low'],
  ['gpt-5.5', 'openai/gpt-5.5', 'medium'],
  ['ollama/llama3.3:70b', 'ollama/llama3.3:70b', 'off'],
])('work by %s is reviewed by %s', (name, model, thinking) => {
  expect(createModels(everyone).stronger(choose(everyone, [name]))).toMatchObject({ model, thinking });
});
