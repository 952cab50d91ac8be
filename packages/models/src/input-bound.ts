import type { Message } from '@muster/events';
import type { Route } from './catalogue.ts';
import type { ModelRequest } from './models.ts';
import { canShow } from './prompt.ts';
import { imageTokens } from './traits.ts';

// Tokens that providers add of their own: instructions for using tools, and the frames around a request and its parts.
const TOOL_INSTRUCTIONS = 800;
const REQUEST_FRAME = 100;
const PART_FRAME = 32;
const IMAGE_NOTE = 100;

/** No fewer tokens than the provider will count, because a token is at least one byte. */
export function inputBound(request: ModelRequest, route: Route): number {
  const { counted, messages } = request;
  // Another model's count says nothing about this one's.
  const isCounted =
    counted &&
    counted.inputTokens > 0 &&
    counted.messages <= messages.length &&
    route.name === request.choice.model;
  const bounds = messages.map((message) => messageBound(message, route));
  const byBytes = preambleBound(request) + sum(bounds);
  const byCount = isCounted ? counted.inputTokens + sum(bounds.slice(counted.messages)) : Infinity;
  // Bytes are the tighter bound only once old output has been blanked.
  return REQUEST_FRAME + Math.min(byBytes, byCount);
}

function preambleBound({ system, tools }: ModelRequest): number {
  const toolTokens = tools.length > 0 ? TOOL_INSTRUCTIONS + sum(tools.map(jsonBound)) : 0;
  return Buffer.byteLength(system) + toolTokens;
}

function messageBound(message: Message, route: Route): number {
  // Hidden reasoning travels encrypted in the parts' provider options, so their bytes bound it too.
  if (message.role === 'assistant') return sum(message.parts.map(jsonBound));
  if (message.role === 'tool') {
    return PART_FRAME + Buffer.byteLength(message.toolCallId + message.toolName + message.output);
  }
  const images = (message.images ?? []).map((image) =>
    canShow(image, route) ? imageTokens(route.id) : IMAGE_NOTE,
  );
  return PART_FRAME + Buffer.byteLength(message.text) + sum(images);
}

function jsonBound(value: object): number {
  return PART_FRAME + Buffer.byteLength(JSON.stringify(value));
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}
