import type { ModelSettings } from '../settings.ts';
import { anthropic } from './anthropic.ts';
import { google } from './google.ts';
import { ollama } from './ollama.ts';
import { openai } from './openai.ts';
import type { Provider, ProviderDefinition } from './provider.ts';

/** In order of preference, for when several have a key. A new one is a file beside this and a line here. */
export const PROVIDERS: ProviderDefinition[] = [anthropic, openai, google, ollama];

/** The variable that makes a provider usable. */
export function variableOf({ keyVariable, urlVariable }: ProviderDefinition): string {
  return keyVariable ?? urlVariable;
}

/** Ours, and then the operator's own servers. */
export function providersOf({ env, providers = {} }: ModelSettings): Map<string, Provider> {
  // CI sets a missing secret to the empty string, and a pasted one often ends in a newline.
  const read = (variable?: string): string | undefined => (variable && env[variable]?.trim()) || undefined;
  const ifUnset = (variable?: string): string | undefined => (read(variable) ? undefined : variable);
  const known = PROVIDERS.map((definition): Provider => ({
    ...definition,
    ...definition.endpoint(read(definition.urlVariable)),
    baseUrlSetting: definition.urlVariable,
    key: read(definition.keyVariable),
    lacks: ifUnset(variableOf(definition)),
  }));
  const compatible = Object.entries(providers).map(([name, { base_url, api_key_env }]): Provider => ({
    name,
    protocols: ['chat'],
    baseUrl: base_url,
    baseUrlSetting: `providers.${name}.base_url`,
    keyVariable: api_key_env,
    key: read(api_key_env),
    lacks: ifUnset(api_key_env),
  }));
  return new Map([...known, ...compatible].map((provider) => [provider.name, provider]));
}
