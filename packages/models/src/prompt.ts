import type { Image, Message, ReplyPart } from '@muster/events';
import { withoutStaleThoughts } from './bound-thoughts.ts';
import type { Route } from './catalogue.ts';
import { longestSideOf } from './image-size.ts';
import type { ModelRequest } from './models.ts';
import type { SdkCall, SdkMessage } from './sdk.ts';
import { sendableSchema } from './tool-schema.ts';
import { seesImages } from './traits.ts';

type Content<Role> = Extract<SdkMessage, { role: Role }>['content'];

const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/webp', 'image/gif']);
/** Claude refuses a whole request for one picture with a longer side, as a screenshot of a whole page can have. */
const LONGEST_SIDE = 8000;

/** The same messages always give the same prompt, so each request extends the one before and hits its cache. */
export function promptOf(
  request: ModelRequest,
  route: Route,
): Pick<SdkCall, 'prompt' | 'tools' | 'toolChoice'> {
  const prompt: SdkMessage[] = request.system
    ? [{ role: 'system', content: request.system.toWellFormed() }]
    : [];
  for (const message of withoutStaleThoughts(request, route)) append(prompt, message, route);
  if (route.provider.protocols[0] === 'anthropic') markForCache(prompt);

  if (request.tools.length === 0) return { prompt };
  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: sendableSchema(inputSchema),
  }));
  return { prompt, tools, toolChoice: { type: request.mayCallTools ? 'auto' : 'none' } };
}

export function canShow(image: Image, route: Route): boolean {
  if (image.mediaType === 'image/gif' && route.id.includes('gemini')) return false;
  if (route.id.includes('claude') && longestSideOf(image) > LONGEST_SIDE) return false;
  return seesImages(route.id) && IMAGE_TYPES.has(image.mediaType);
}

function append(prompt: SdkMessage[], message: Message, route: Route): void {
  if (message.role === 'user') {
    prompt.push({ role: 'user', content: userContent(message.text, message.images ?? [], route) });
  } else if (message.role === 'assistant') {
    const content = message.parts.flatMap((part) => replyPart(part, route));
    // Providers refuse a turn that holds nothing, or only thought.
    if (content.some((part) => part.type !== 'reasoning'))
      prompt.push(assistantMessage(content, message.parts));
  } else {
    const result: Content<'tool'>[number] = {
      type: 'tool-result',
      toolCallId: message.toolCallId,
      toolName: sendableName(message.toolName),
      output: { type: message.failed ? 'error-text' : 'text', value: sendable(message.output) },
    };
    // Gemini wants all the results of one turn in one message.
    const last = prompt.at(-1);
    if (last?.role === 'tool') last.content.push(result);
    else prompt.push({ role: 'tool', content: [result] });
  }
}

/** The package would send every thought back as `reasoning_content`, whatever name it came under. */
function assistantMessage(content: Content<'assistant'>, parts: ReplyPart[]): SdkMessage {
  const reasoning = content.map((part) => (part.type === 'reasoning' ? part.text : '')).join('');
  const isRenamed = reasoning && parts.some((part) => part.providerOptions?.muster?.field === 'reasoning');
  if (!isRenamed) return { role: 'assistant', content };
  const spoken = content.filter((part) => part.type !== 'reasoning');
  return { role: 'assistant', content: spoken, providerOptions: { openaiCompatible: { reasoning } } };
}

function userContent(text: string, images: Image[], route: Route): Content<'user'> {
  const shown = images.filter((image) => canShow(image, route));
  const notes = '\n\n[An image was attached here, but this model cannot see it.]'.repeat(
    images.length - shown.length,
  );
  return [{ type: 'text', text: sendable(text + notes) }, ...shown.map(imagePart)];
}

function imagePart(image: Image): Content<'user'>[number] {
  return {
    type: 'file',
    mediaType: image.mediaType,
    data: { type: 'data', data: image.base64 },
    // At its original size an image has no useful bound on tokens.
    providerOptions: { openai: { imageDetail: 'high' } },
  };
}

/** Thoughts, signatures and item ids go back only to the model that made them. */
function replyPart(part: ReplyPart, route: Route): Content<'assistant'> {
  const { muster: origin, ...options } = part.providerOptions ?? {};
  const isOwn = origin?.model === route.name;
  const providerOptions = isOwn ? options : undefined;

  if (part.type === 'reasoning') return isOwn ? [{ ...part, providerOptions }] : [];
  if (part.type === 'text') {
    return part.text.trim() ? [{ type: 'text', text: part.text.toWellFormed(), providerOptions }] : [];
  }
  const isObject = typeof part.input === 'object' && part.input !== null && !Array.isArray(part.input);
  const input = isObject ? part.input : { malformed_arguments: part.input };
  return [{ ...part, toolName: sendableName(part.toolName), input, providerOptions }];
}

/**
 * Anthropic caches up to a marker: the system prompt for other runs, and the newest message for the next request.
 * It looks back only twenty blocks for a hit, so the end of the previous request is marked too.
 */
function markForCache(prompt: SdkMessage[]): void {
  const system = prompt.find((message) => message.role === 'system');
  const previousEnd = prompt[prompt.findLastIndex((message) => message.role === 'assistant') - 1];
  for (const message of [system, previousEnd, prompt.at(-1)]) {
    if (message) message.providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  }
}

/** Providers refuse blank text, and the half of a surrogate pair that cutting text can leave. */
function sendable(text: string): string {
  return text.trim() ? text.toWellFormed() : '(empty)';
}

/** A model can invent a tool name that its own API refuses to take back. */
function sendableName(name: string): string {
  return name.replaceAll(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}
