import type { ProviderDefinition } from './provider.ts';

/** It has no searcher, because it bills for as many searches as its model chooses to make. */
export const google: ProviderDefinition = {
  name: 'google',
  label: 'Google',
  keyVariable: 'GOOGLE_GENERATIVE_AI_API_KEY',
  urlVariable: 'GOOGLE_GENERATIVE_AI_BASE_URL',
  endpoint: (baseUrl = 'https://generativelanguage.googleapis.com/v1beta') => ({
    baseUrl,
    protocols: ['google'],
  }),
  tiers: { fast: 'gemini-3.5-flash-lite', default: 'gemini-3.8-flash', reasoning: 'gemini-4-argon' },
  makes: /^gemini-/,
  // Its ids say when a model is a preview, and display names often do not.
  spellings: (id) => [id, `${id}-preview`],
};
