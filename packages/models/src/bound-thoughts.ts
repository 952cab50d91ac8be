import { createHash, type Hash } from 'node:crypto';
import type { Message } from '@muster/events';
import type { Route } from './catalogue.ts';
import type { ModelRequest } from './models.ts';

// From version 5.1, Claude signs each thought over the system prompt, the tools and the messages before it, and
// refuses a request in which any of those has changed. Compaction changes them, and a follow-up may.
const BINDS_THOUGHTS = /^claude-[a-z]+-(5-[1-9]|[6-9])\b/;

/** What the thoughts in the reply to this request are bound to. Nothing, for a model that does not bind them. */
export function bindingOf(request: ModelRequest, route: Route): string | undefined {
  if (!bindsThoughts(route)) return undefined;
  const history = openingOf(request);
  for (const message of request.messages) history.update(JSON.stringify(message));
  return history.digest('base64url');
}

/**
 * Anthropic can be asked to drop stale thoughts itself, but then drops every later one too, and not at all when
 * thinking is off.
 */
export function withoutStaleThoughts(request: ModelRequest, route: Route): Message[] {
  if (!bindsThoughts(route)) return request.messages;
  const history = openingOf(request);
  return request.messages.map((message) => {
    const binding = history.copy().digest('base64url');
    history.update(JSON.stringify(message));
    if (message.role !== 'assistant') return message;
    const parts = message.parts.filter(
      (part) => part.type !== 'reasoning' || part.providerOptions?.muster?.binding === binding,
    );
    return { ...message, parts };
  });
}

function bindsThoughts({ provider, id }: Route): boolean {
  return provider.protocols[0] === 'anthropic' && BINDS_THOUGHTS.test(id);
}

function openingOf({ system, tools }: ModelRequest): Hash {
  return createHash('sha256').update(JSON.stringify([system, tools]));
}
