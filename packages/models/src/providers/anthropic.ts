import { type ProviderDefinition, withVersion } from './provider.ts';

export const anthropic: ProviderDefinition = {
  name: 'anthropic',
  label: 'Anthropic',
  keyVariable: 'ANTHROPIC_API_KEY',
  urlVariable: 'ANTHROPIC_BASE_URL',
  endpoint: (url = 'https://api.anthropic.com') => ({ baseUrl: withVersion(url), protocols: ['anthropic'] }),
  tiers: { fast: 'claude-haiku-5-5', default: 'claude-sonnet-5-5', reasoning: 'claude-opus-5-5' },
  makes: /^claude-/,
  spellings: (id) => [id.replaceAll('.', '-').replace(/^(claude-[a-z]+-4)$/, '$1-0')],
  searcher: async (connection, id) => ({
    model: (await import('@ai-sdk/anthropic')).createAnthropic(connection)(id),
    tools: [
      { type: 'provider', id: 'anthropic.web_search_20250305', name: 'web_search', args: { maxUses: 1 } },
    ],
  }),
};
