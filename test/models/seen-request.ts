import type { ChatCompletionRequest } from '@copilotkit/aimock';
import { z } from 'zod';

/** A request as the model meets it, whichever provider's protocol it came in. */
export interface SeenRequest {
  model: string;
  system: string;
  messages: { role: 'user' | 'assistant' | 'tool'; text: string }[];
  tools: string[];
  mayCallTools: boolean;
  /** The limit on the wire, thinking included. */
  maxOutputTokens: number;
  /** A token for every four bytes, and a thousand for each image. */
  inputTokens: number;
  /** How many assistant messages it holds: 0 on the first request of a run. */
  turn: number;
  /** How many images it holds. */
  images: number;
  /** Fires when the client hangs up. */
  signal: AbortSignal;
  /** When it arrived and was answered, by `performance.now()`. */
  times: { arrived: number; answered?: number };
  body: Record<string, unknown>;
}

export interface Arrival {
  path: string;
  rawBody: string;
  times: SeenRequest['times'];
  signal: AbortSignal;
}

const limitSchema = z.union([
  z.object({ max_tokens: z.int() }).transform((body) => body.max_tokens),
  z.object({ max_output_tokens: z.int() }).transform((body) => body.max_output_tokens),
  z.object({ max_completion_tokens: z.int() }).transform((body) => body.max_completion_tokens),
  z
    .object({ generationConfig: z.object({ maxOutputTokens: z.int() }) })
    .transform((body) => body.generationConfig.maxOutputTokens),
]);

// Quotes within text are escaped, so these match only the request's own structure.
const TOOLS_FORBIDDEN = /"tool_choice":("none"|\{"type":"none")|"mode":"NONE"/;
const IMAGE = /"data:image\/[^"]*"|"(media_type|mimeType)":"image\/\w+","data":"[^"]*"/g;

export function seenRequest(
  chat: ChatCompletionRequest,
  { path, rawBody, signal, times }: Arrival,
): SeenRequest {
  const body = JSON.parse(rawBody);
  // Anthropic takes a string as short for one block of text.
  for (const message of path.includes('/messages') ? body.messages : []) {
    if (typeof message.content === 'string') message.content = [{ type: 'text', text: message.content }];
  }
  const messages = path.includes('/messages') ? anthropicMessages(body) : chatMessages(chat, body);
  const tools = (chat.tools ?? []).map((tool) => tool.function.name);
  const images = rawBody.match(IMAGE)?.length ?? 0;
  return {
    model: chat.model,
    system: textOf(chat.messages.find((message) => message.role === 'system')?.content),
    messages,
    tools,
    mayCallTools: tools.length > 0 && !TOOLS_FORBIDDEN.test(rawBody),
    maxOutputTokens: limitSchema.parse(body),
    inputTokens: Math.ceil(Buffer.byteLength(rawBody.replaceAll(IMAGE, '')) / 4) + images * 1000,
    turn: messages.filter((message) => message.role === 'assistant').length,
    images,
    signal,
    times,
    body,
  };
}

function chatMessages(chat: ChatCompletionRequest, body: object): SeenRequest['messages'] {
  const messages: SeenRequest['messages'] = [];
  for (const { role, content } of chat.messages) {
    const text = textOf(content);
    const last = messages.at(-1);
    // The Responses API splits one reply into an item for its text and one for each call.
    if (role === 'assistant' && last?.role === 'assistant') last.text += text;
    // Gemini wraps a tool's output in an object.
    else if (role === 'tool' && 'contents' in body) messages.push({ role, text: JSON.parse(text).content });
    else if (role !== 'system') messages.push({ role, text });
  }
  return messages;
}

interface AnthropicMessage {
  role: 'user' | 'assistant';
  content: { type: string; text?: string; content?: string }[];
}

/** Anthropic takes tool results and the user's words as one message, which aimock joins and puts out of order. */
function anthropicMessages(body: { messages: AnthropicMessage[] }): SeenRequest['messages'] {
  return body.messages.flatMap(({ role, content }): SeenRequest['messages'] => {
    if (role === 'assistant') return [{ role, text: textOf(content) }];
    return content
      .filter((block) => block.type !== 'image')
      .map((block) => ({
        role: block.type === 'tool_result' ? 'tool' : role,
        text: block.text ?? textOf(block.content),
      }));
  });
}

function textOf(content: string | { text?: string }[] | null | undefined): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
}
