import { randomUUID } from 'node:crypto';
import { type ReplyPart, replyPartSchema, type ToolCall, type Usage } from '@muster/events';
import { z } from 'zod';
import { bindingOf } from './bound-thoughts.ts';
import type { Route } from './catalogue.ts';
import type { ModelRequest } from './models.ts';
import type { SdkFinish, SdkPart } from './sdk.ts';

interface Draft {
  part: ReplyPart;
  metadata: NonNullable<SdkFinish['providerMetadata']>;
}

/** An id that every provider takes back. */
const PORTABLE_ID = /^[\w-]{1,40}$/;

/** Servers of Chat Completions call a thought `reasoning` or `reasoning_content`, and some refuse the other name. */
const shortlyNamedSchema = z.object({
  choices: z.tuple([
    z.object({ delta: z.object({ reasoning: z.string().min(1), reasoning_content: z.null().optional() }) }),
  ]),
});

/** Gathers a stream's pieces into the parts of a reply. */
export class ReplyBuilder {
  /** Absent when the stream broke off. */
  finish?: SdkFinish;
  error?: unknown;
  readonly #drafts: Draft[] = [];
  readonly #streaming = new Map<string, Draft>();
  #thoughtField?: 'reasoning';

  add(piece: SdkPart): void {
    switch (piece.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
        return this.#extend('text', piece);
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        return this.#extend('reasoning', piece);
      case 'tool-call': {
        const { type, toolCallId, toolName } = piece;
        const part = { type, toolCallId, toolName, input: argumentsOf(piece.input) };
        this.#drafts.push({ part, metadata: piece.providerMetadata ?? {} });
        return;
      }
      case 'raw':
        // Thought comes first, so later chunks need not be looked at.
        if (this.#drafts.length === 0 && shortlyNamedSchema.safeParse(piece.rawValue).success)
          this.#thoughtField = 'reasoning';
        return;
      case 'finish':
        if (!isCutOff(piece)) this.finish = piece;
        return;
      case 'error':
        this.error ??= piece.error;
        return;
      default:
    }
  }

  usage(): Usage {
    return usageOf(this.finish?.usage);
  }

  parts(request: ModelRequest, route: Route): ReplyPart[] {
    const earlier = request.messages.flatMap((message) =>
      message.role === 'tool' ? [message.toolCallId] : [],
    );
    const usedIds = new Set(earlier);
    const origin = { model: route.name, binding: bindingOf(request, route), field: this.#thoughtField };
    return this.#drafts
      .map((draft) => withOrigin(draft, origin))
      .filter((part) => request.mayCallTools || part.type !== 'tool-call')
      .map((part) => (part.type === 'tool-call' ? withUniqueId(part, usedIds) : part));
  }

  #extend(
    type: 'text' | 'reasoning',
    piece: Extract<SdkPart, { type: `${'text' | 'reasoning'}-${string}`; id: string }>,
  ): void {
    const key = `${type} ${piece.id}`;
    let draft = this.#streaming.get(key);
    if (!draft || piece.type.endsWith('-start')) {
      draft = { part: { type, text: '' }, metadata: {} };
      this.#streaming.set(key, draft);
      this.#drafts.push(draft);
    }
    if ('delta' in piece && 'text' in draft.part) draft.part.text += piece.delta;
    for (const [provider, values] of Object.entries(piece.providerMetadata ?? {})) {
      draft.metadata[provider] = { ...draft.metadata[provider], ...values };
    }
  }
}

/** Zero for whatever the provider did not report. */
export function usageOf(reported: SdkFinish['usage'] | undefined): Usage {
  const input = reported?.inputTokens;
  const cacheRead = count(input?.cacheRead);
  const cacheWrite = count(input?.cacheWrite);
  const fresh = count(count(input?.total) - cacheRead - cacheWrite);
  // In Chat Completions, xAI and Google count the reasoning that they bill for only in the total.
  const total = reported?.raw?.total_tokens;
  const beyondInput = typeof total === 'number' && input?.total ? total - input.total : 0;
  const output = Math.max(count(reported?.outputTokens.total), count(beyondInput));
  return { fresh, cacheRead, cacheWrite, output };
}

/** The SDK closes a broken stream with a finish of its own, whose usage is only a running count. */
function isCutOff({ finishReason: { unified, raw } }: SdkFinish): boolean {
  return raw === undefined && ['interrupted', 'error', 'other'].includes(unified);
}

/** Notes where a thought or a signature was made. The trip through JSON drops fields that are undefined. */
function withOrigin({ part, metadata }: Draft, origin: Record<string, string | undefined>): ReplyPart {
  if (part.type !== 'reasoning' && Object.keys(metadata).length === 0) return part;
  const providerOptions = { ...metadata, muster: origin };
  return replyPartSchema.parse(JSON.parse(JSON.stringify({ ...part, providerOptions })));
}

/** Some servers number their calls from zero on every turn. */
function withUniqueId(call: ToolCall, usedIds: Set<string>): ToolCall {
  const isUsable = PORTABLE_ID.test(call.toolCallId) && !usedIds.has(call.toolCallId);
  const toolCallId = isUsable ? call.toolCallId : `call_${randomUUID().replaceAll('-', '')}`;
  usedIds.add(toolCallId);
  return { ...call, toolCallId };
}

function argumentsOf(text: string): ToolCall['input'] {
  try {
    const parsed: ToolCall['input'] = JSON.parse(text.trim() || '{}');
    return parsed;
  } catch {
    return text;
  }
}

function count(tokens: number | undefined): number {
  return Math.max(0, Math.ceil(tokens ?? 0));
}
