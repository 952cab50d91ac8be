import { MusterError } from '@muster/events';
import type { ModelSettings, Tier } from './settings.ts';

export type Protocol = 'anthropic' | 'responses' | 'google' | 'chat';

export interface Provider {
  name: string;
  /** Most capable first. One that the server turns out not to speak gives way to the next. */
  protocols: [Protocol, ...Protocol[]];
  baseUrl: string;
  /** Where the base URL is set, for messages. */
  baseUrlSetting: string;
  key?: string;
  keyVariable?: string;
  /** The variable that has to be set before this provider can be used. */
  lacks?: string;
  tiers?: Record<Tier, string>;
}

type Env = ModelSettings['env'];

/** In order of preference, for when several have a key. */
export function providersOf({ env, providers = {} }: ModelSettings): Map<string, Provider> {
  const compatible = Object.entries(providers).map(([name, { baseUrl, apiKeyEnv }]): Provider => ({
    name,
    protocols: ['chat'],
    baseUrl,
    baseUrlSetting: `providers.${name}.baseUrl`,
    ...(apiKeyEnv ? keyFrom(env, apiKeyEnv) : {}),
  }));
  const all = [anthropic(env), openai(env), google(env), ollama(env), ...compatible];
  return new Map(all.map((provider) => [provider.name, provider]));
}

/** Throws unless a request could be sent. Neither value is quoted, because either may hold a secret. */
export function checkProvider(provider: Provider, model: string): void {
  if (provider.lacks) {
    throw new MusterError(
      `${model} needs ${provider.lacks}, which is not set. Set it or choose another model.`,
    );
  }
  if (/[^ -~]/.test(provider.key ?? '')) {
    throw new MusterError(
      `${provider.keyVariable} holds a line break or a character that no key has. Copy the key again.`,
    );
  }
  const url = URL.parse(provider.baseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new MusterError(
      `${provider.baseUrlSetting} is not a usable URL. Start it with http:// or https://, and leave out any user or password.`,
    );
  }
}

function anthropic(env: Env): Provider {
  return {
    name: 'anthropic',
    protocols: ['anthropic'],
    baseUrl: versioned(read(env, 'ANTHROPIC_BASE_URL') ?? 'https://api.anthropic.com'),
    baseUrlSetting: 'ANTHROPIC_BASE_URL',
    ...keyFrom(env, 'ANTHROPIC_API_KEY'),
    tiers: { fast: 'claude-haiku-5-5', default: 'claude-sonnet-5-5', reasoning: 'claude-opus-5-5' },
  };
}

function openai(env: Env): Provider {
  const baseUrl = read(env, 'OPENAI_BASE_URL');
  return {
    name: 'openai',
    protocols: baseUrl ? ['responses', 'chat'] : ['responses'],
    baseUrl: baseUrl ?? 'https://api.openai.com/v1',
    baseUrlSetting: 'OPENAI_BASE_URL',
    ...keyFrom(env, 'OPENAI_API_KEY'),
    tiers: { fast: 'gpt-6-luna', default: 'gpt-6.1-sol', reasoning: 'gpt-6.1-sol' },
  };
}

function google(env: Env): Provider {
  return {
    name: 'google',
    protocols: ['google'],
    baseUrl: read(env, 'GOOGLE_GENERATIVE_AI_BASE_URL') ?? 'https://generativelanguage.googleapis.com/v1beta',
    baseUrlSetting: 'GOOGLE_GENERATIVE_AI_BASE_URL',
    ...keyFrom(env, 'GOOGLE_GENERATIVE_AI_API_KEY'),
    tiers: { fast: 'gemini-3.5-flash-lite', default: 'gemini-3.8-flash', reasoning: 'gemini-4-argon' },
  };
}

function ollama(env: Env): Provider {
  const baseUrl = read(env, 'OLLAMA_BASE_URL');
  return {
    name: 'ollama',
    protocols: ['chat'],
    baseUrl: versioned(baseUrl?.replace(/\/api\/?$/, '') ?? ''),
    baseUrlSetting: 'OLLAMA_BASE_URL',
    lacks: baseUrl ? undefined : 'OLLAMA_BASE_URL',
    tiers: { fast: 'qwen3', default: 'qwen3', reasoning: 'qwen3' },
  };
}

function keyFrom(env: Env, keyVariable: string): Pick<Provider, 'key' | 'keyVariable' | 'lacks'> {
  const key = read(env, keyVariable);
  return { key, keyVariable, lacks: key ? undefined : keyVariable };
}

/** CI sets a missing secret to the empty string, and a pasted one often ends in a newline. */
function read(env: Env, variable: string): string | undefined {
  return env[variable]?.trim() || undefined;
}

function versioned(baseUrl: string): string {
  return `${baseUrl.replace(/(\/v1)?\/*$/, '')}/v1`;
}
