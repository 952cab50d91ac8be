import type { Price } from '@muster/budget';
import type { Micros } from '@muster/events';

export const TIERS = ['fast', 'default', 'reasoning'] as const;
export type Tier = (typeof TIERS)[number];

export const OPERATOR_FILE = "the operator's file, `$MUSTER_HOME/muster.yml`";

export interface ModelSettings {
  /** The only place that keys and base URLs are read from. */
  env: Record<string, string | undefined>;
  tiers?: Partial<Record<Tier, string>>;
  /** By `provider/id`. These win over published prices. */
  prices?: Record<string, Price>;
  /** Servers that speak OpenAI's Chat Completions, by the name that stands before the slash. */
  providers?: Record<string, { base_url: string; api_key_env?: string }>;
  /** Where a call goes when its own model keeps failing. */
  fallbacks?: Record<string, string>;
  /** `provider/id` of the model that makes images, and what one costs where that is not published. */
  images?: { model?: string; price?: Micros };
  /** How long a stream may stay silent. Default: four minutes, because some models think without a word. */
  stallMs?: number;
  /** The wait before the first retry, which then doubles. Default: one second. */
  backOffMs?: number;
}
