import { type ProviderDefinition, withVersion } from './provider.ts';

export const ollama: ProviderDefinition = {
  name: 'ollama',
  label: 'Ollama',
  urlVariable: 'OLLAMA_BASE_URL',
  endpoint: (url = '') => ({ baseUrl: withVersion(url.replace(/\/api\/?$/, '')), protocols: ['chat'] }),
  tiers: { fast: 'qwen3', default: 'qwen3', reasoning: 'qwen3' },
};
