import { PROVIDERS } from './providers/table.ts';
import type { Tier } from './settings.ts';

// Read from the id alone, because gateways serve the same models and choosing one must not load a provider package.

const SMALL = /\b(haiku|mini|nano|luna|lite)\b/;
const LARGE = /\b(opus|opusplan|fable|pro|astra|argon|o\d)\b/;
const REASONS =
  /\b(claude-(3-7|[a-z]+-[4-9])|gpt-([5-9](?!.*chat)|oss)|o\d\b|codex|gemini-(2\.5|[3-9]|[a-z-]+latest))/;
const SEES =
  /\b(claude|gemini|gpt-(4o|4\.|4-turbo|[5-9])|o[13](?!-mini)|o4|gemma-?[3-9]|llama-?4|pixtral)|llava|vision|vl\b/;

export function vendorOf(id: string): string | undefined {
  return PROVIDERS.find(({ makes }) => makes?.test(id))?.name;
}

export function tierOf(id: string): Tier {
  if (SMALL.test(id)) return 'fast';
  return LARGE.test(id) ? 'reasoning' : 'default';
}

export function reasons(id: string): boolean {
  return REASONS.test(id.toLowerCase());
}

export function seesImages(id: string): boolean {
  return SEES.test(id.toLowerCase());
}

/** The most that one image counts as, once the provider has scaled it down. */
export function imageTokens(id: string): number {
  if (id.includes('gpt-4o-mini')) return 50_000;
  return vendorOf(id) ? 6_500 : 16_500;
}
