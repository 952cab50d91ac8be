import { hash } from 'node:crypto';
import type { ThinkingLevel } from '@muster/events';
import type { Protocol } from './providers/provider.ts';
import type { SdkCall, SdkModel } from './sdk.ts';
import { reasons, vendorOf } from './traits.ts';

interface Terms {
  id: string;
  /** Always complete, because a provider package fills any gap from the process's environment. */
  connection: { baseURL: string; apiKey: string | undefined; fetch: typeof fetch };
  /** The limit that has to reach the wire, thinking included. */
  outputTokens: number;
  thinking: ThinkingLevel;
  cacheKey: string;
}

interface Client {
  model: SdkModel;
  options: Pick<SdkCall, 'maxOutputTokens' | 'reasoning' | 'providerOptions'>;
}

/** For models that take thinking as a number of tokens. */
const THINKING_TOKENS = {
  off: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 24_576,
};

/** The only efforts that every server of Chat Completions takes are low, medium and high. */
const COMMON_LEVELS: Partial<Record<ThinkingLevel, ThinkingLevel>> = {
  minimal: 'low',
  xhigh: 'high',
  max: 'high',
};

/** Anthropic accepts no smaller budget. */
const LEAST_THINKING_TOKENS = 1024;

/** Each loads its package when first used. */
export const PROTOCOLS: Record<Protocol, (terms: Terms) => Promise<Client>> = {
  async anthropic(terms) {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const model = createAnthropic(terms.connection)(terms.id);
    const isAdaptive = /^claude-[a-z]+-(4-[6-9]|[5-9])\b/.test(terms.id);
    if (isAdaptive) return { model, options: byEffort(terms) };

    const budgetTokens = terms.id.startsWith('claude-3-') && !reasons(terms.id) ? 0 : thinkingTokens(terms);
    // The package adds the thinking budget to the limit that it is given.
    const maxOutputTokens = terms.outputTokens - budgetTokens;
    const anthropic = budgetTokens > 0 ? { thinking: { type: 'enabled', budgetTokens } } : {};
    return { model, options: { maxOutputTokens, providerOptions: { anthropic } } };
  },

  async responses(terms) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    // OpenAI takes 64 characters at most. With nothing stored, reasoning comes back encrypted to be sent again.
    const promptCacheKey = hash('sha256', terms.cacheKey, 'base64url');
    // Summaries of it are left out: nothing shows them, and OpenAI refuses them to unverified organisations.
    const providerOptions = { openai: { store: false, promptCacheKey, reasoningSummary: null } };
    const model = createOpenAI(terms.connection).responses(terms.id);
    return { model, options: { ...byEffort(terms), providerOptions } };
  },

  async google(terms) {
    const { createGoogle } = await import('@ai-sdk/google');
    const model = createGoogle(terms.connection)(terms.id);
    if (!reasons(terms.id)) return { model, options: { maxOutputTokens: terms.outputTokens } };
    if (!terms.id.startsWith('gemini-2.5')) return { model, options: byEffort(terms) };

    const thinkingBudget = thinkingTokens(terms);
    if (thinkingBudget === 0) return { model, options: byEffort({ ...terms, thinking: 'off' }) };

    const providerOptions = { google: { thinkingConfig: { thinkingBudget } } };
    return { model, options: { maxOutputTokens: terms.outputTokens, providerOptions } };
  },

  async chat(terms) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    // OpenAI's reasoning models refuse the limit under its old name, and some other servers ignore the new one.
    const limitName =
      vendorOf(terms.id) === 'openai' && reasons(terms.id) ? 'max_completion_tokens' : 'max_tokens';
    const provider = createOpenAICompatible({
      ...terms.connection,
      name: 'compatible',
      includeUsage: true,
      transformRequestBody: ({ max_tokens: limit, ...body }) => ({ ...body, [limitName]: limit }),
    });
    const thinking = COMMON_LEVELS[terms.thinking] ?? terms.thinking;
    // Many servers refuse any word about reasoning, even "none".
    const options =
      thinking === 'off' ? { maxOutputTokens: terms.outputTokens } : byEffort({ ...terms, thinking });
    return { model: provider(terms.id), options };
  },
};

function byEffort({ id, outputTokens, thinking }: Terms): Client['options'] {
  if (thinking === 'off')
    return { maxOutputTokens: outputTokens, reasoning: reasons(id) ? 'none' : undefined };
  // Hard thought would use up a short limit before the answer began. Any other change of level would only lose the cache.
  const isCramped = outputTokens <= THINKING_TOKENS.low && thinking !== 'minimal';
  return { maxOutputTokens: outputTokens, reasoning: isCramped ? 'low' : thinking };
}

/** At least half of the limit is left for the answer. */
function thinkingTokens({ outputTokens, thinking }: Terms): number {
  const tokens = Math.min(THINKING_TOKENS[thinking], Math.floor(outputTokens / 2));
  return tokens < LEAST_THINKING_TOKENS ? 0 : tokens;
}
