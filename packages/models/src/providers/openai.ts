import type { ProviderDefinition } from './provider.ts';

export const openai: ProviderDefinition = {
  name: 'openai',
  label: 'OpenAI',
  keyVariable: 'OPENAI_API_KEY',
  urlVariable: 'OPENAI_BASE_URL',
  endpoint: (url) =>
    url
      ? { baseUrl: url, protocols: ['responses', 'chat'] }
      : { baseUrl: 'https://api.openai.com/v1', protocols: ['responses'] },
  tiers: { fast: 'gpt-6-luna', default: 'gpt-6.1-sol', reasoning: 'gpt-6.1-sol' },
  makes: /^(gpt-(?!oss)|chatgpt-|codex-|o\d)/,
  searcher: async (connection, id) => ({
    model: (await import('@ai-sdk/openai')).createOpenAI(connection).responses(id),
    tools: [{ type: 'provider', id: 'openai.web_search', name: 'web_search', args: {} }],
    reasoning: 'low',
    providerOptions: { openai: { store: false, maxToolCalls: 1, reasoningSummary: null } },
  }),
};
