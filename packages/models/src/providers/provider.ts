import { MusterError } from '@muster/events';
import type { SdkCall, SdkModel } from '../sdk.ts';
import type { Tier } from '../settings.ts';

export type Protocol = 'anthropic' | 'responses' | 'google' | 'chat';

/** A model with its provider's search tool, held to one search a call. */
export type Searcher = { model: SdkModel } & Pick<SdkCall, 'tools' | 'providerOptions' | 'reasoning'>;

/** A provider that Muster knows by name. Nothing here loads its package before it is used. */
export interface ProviderDefinition {
  name: string;
  label: string;
  /** Absent for a server that takes no key, which is set up by giving its URL. */
  keyVariable?: string;
  urlVariable: string;
  /** `url` is the value of `urlVariable`. */
  endpoint(url: string | undefined): Pick<Provider, 'baseUrl' | 'protocols'>;
  tiers: Record<Tier, string>;
  /** Matches the ids of the models that it makes, wherever they are served. */
  makes?: RegExp;
  /** The ids that its API may know one of those by, likeliest first. */
  spellings?: (id: string) => string[];
  searcher?: (connection: { baseURL: string; apiKey?: string }, id: string) => Promise<Searcher>;
}

/** A provider as this installation has set it up. */
export interface Provider extends Pick<ProviderDefinition, 'spellings' | 'searcher'> {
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

export function withVersion(baseUrl: string): string {
  return `${baseUrl.replace(/(\/v1)?\/*$/, '')}/v1`;
}
