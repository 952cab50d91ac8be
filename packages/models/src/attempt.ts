import { inputTokensOf } from '@muster/events';
import { type Fault, faultOf, isRejection } from './fault.ts';
import type { ModelReply, ModelRequest } from './models.ts';
import { promptOf } from './prompt.ts';
import { PROTOCOLS } from './protocols.ts';
import type { Protocol } from './providers/provider.ts';
import { ReplyBuilder } from './reply.ts';
import type { Hold, Spent } from './reservations.ts';

export type Outcome = { reply: ModelReply } | { fault: Fault };

/** Sends one streamed request within `hold`. It never throws, so that the hold is always settled. */
export async function attempt(
  request: ModelRequest,
  { route, outputTokens }: Hold,
  protocol: Protocol,
  stallMs: number,
): Promise<Outcome & { spent: Spent }> {
  const ending = new AbortController();
  const abortSignal = AbortSignal.any([request.signal, ending.signal]);
  let stall: NodeJS.Timeout | undefined;
  const builder = new ReplyBuilder();
  let stage: 'preparing' | 'sent' | 'streaming' = 'preparing';

  const watchedFetch: typeof fetch = (url, init) => {
    abortSignal.throwIfAborted();
    stage = 'sent';
    stall ??= setTimeout(
      () => ending.abort(new Error(`it sent nothing for ${stallMs / 1000} seconds`)),
      stallMs,
    );
    return fetch(url, init);
  };

  try {
    const { model, options } = await PROTOCOLS[protocol]({
      id: route.id,
      connection: { baseURL: route.provider.baseUrl, apiKey: route.provider.key, fetch: watchedFetch },
      outputTokens,
      thinking: request.choice.thinking,
      cacheKey: request.cacheKey,
    });
    // Raw chunks show that a stream is alive when they carry nothing else.
    const { stream } = await model.doStream({
      ...promptOf(request, route),
      ...options,
      abortSignal,
      includeRawChunks: true,
    });
    stage = 'streaming';
    for await (const piece of stream) {
      stall?.refresh();
      builder.add(piece);
    }
    return { ...outcomeOf(builder, request, route), spent: builder.usage() };
  } catch (error) {
    const fault = faultOf(ending.signal.aborted ? ending.signal.reason : error);
    if (stage === 'preparing') return { fault: { ...fault, kind: 'refused' }, spent: 'rejected' };
    return { fault, spent: stage !== 'streaming' && isRejection(fault) ? 'rejected' : builder.usage() };
  } finally {
    clearTimeout(stall);
    ending.abort();
  }
}

function outcomeOf(builder: ReplyBuilder, request: ModelRequest, route: Hold['route']): Outcome {
  if (builder.error !== undefined) return { fault: faultOf(builder.error) };
  const reason = builder.finish?.finishReason;
  if (!reason || reason.unified === 'error' || reason.unified === 'interrupted') {
    return { fault: { kind: 'passing', cause: reason?.raw ?? 'the reply broke off' } };
  }
  if (reason.unified === 'content-filter') {
    return { fault: { kind: 'refused', cause: `it declined to answer (${reason.raw ?? 'content filter'})` } };
  }

  // A fallback's count must not become the bound for the next call, which may go to the chosen model again.
  const inputTokens = route.name === request.choice.model ? inputTokensOf(builder.usage()) : 0;
  return {
    reply: { parts: builder.parts(request, route), inputTokens, truncated: reason.unified === 'length' },
  };
}
